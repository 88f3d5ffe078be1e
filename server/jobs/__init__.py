"""What goes on beside the requests: retrainings, filling documents, measuring, and unloading models."""

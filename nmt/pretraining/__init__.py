"""Training a whole model, as `tashih train` does: from nothing, or on from a trained one."""

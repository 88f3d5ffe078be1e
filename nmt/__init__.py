"""Text to text: models, search and metrics."""

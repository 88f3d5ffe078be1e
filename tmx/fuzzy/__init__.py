"""Finding the entries of a memory that resemble a text."""

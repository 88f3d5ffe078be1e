"""Finding, fetching, compiling and checking a model."""

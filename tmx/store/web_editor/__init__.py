"""The documents that are open in the web editor."""

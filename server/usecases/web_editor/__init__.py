"""An uploaded document's way through the web editor."""

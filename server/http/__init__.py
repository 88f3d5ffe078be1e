"""The HTTP API: one thin blueprint an area, over the use cases."""

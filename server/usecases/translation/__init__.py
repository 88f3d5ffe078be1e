"""Suggestions for segments, for a file and for a client's request. `suggest` serves them all."""

"""Finding which words and sentences of two texts translate each other."""

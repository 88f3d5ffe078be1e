"""Facts of languages: codes, Unicode, sentences."""

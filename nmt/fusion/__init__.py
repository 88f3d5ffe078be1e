"""Fusing the decoder with the translation memory and a language model, inside the search."""

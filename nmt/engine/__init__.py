"""Translating with a loaded model: tokens, the cache of keys and values, beam search, batching."""

"""The kinds of model, as `model_type` in config.json names them."""

MARIAN, T5 = "marian", "t5"
LSTM, CONVOLUTIONAL, FUSED = "tashih-lstm", "tashih-conv", "tashih-fused"
COMPILED = (MARIAN, T5)
"""These become int8 graphs, and can be retrained. torch runs the others as they are."""

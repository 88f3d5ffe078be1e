"""Measurements of speed and quality. Run them from the checkout: `python -m benchmarks.NAME DATA`."""

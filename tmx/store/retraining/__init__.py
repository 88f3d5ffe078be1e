"""Retraining jobs, their schedules, and the tuned models that they make."""

"""Cleans, splits and augments a parallel corpus."""

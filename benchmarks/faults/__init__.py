"""Real processes that are killed, or lose their database or their disk, in the middle of their work."""

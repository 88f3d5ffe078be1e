"""Reading, cleaning, splitting and augmenting a parallel corpus."""

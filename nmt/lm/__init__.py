"""A frozen language model that judges the doubtful words of a draft."""

"""From the files that `learn` is given to a memory's entries."""

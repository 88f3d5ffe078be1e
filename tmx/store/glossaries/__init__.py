"""Each memory's terms, and the post-edits from which more are suggested."""

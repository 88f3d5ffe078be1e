"""The checks of `tashih doctor`. Each says what it found and, if that is wrong, how to mend it."""

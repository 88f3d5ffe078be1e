"""Going through finished translations in their order, to measure what a memory would have saved."""

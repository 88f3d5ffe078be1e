"""The networks as torch modules that run one step at a time. Needed only to compile, or on a GPU."""

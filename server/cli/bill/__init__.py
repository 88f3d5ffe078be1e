"""The bill of `tashih report FILE`, in each of its formats."""

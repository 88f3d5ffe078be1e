"""Reading glossaries: TBX, tables, and OmegaT's text files."""

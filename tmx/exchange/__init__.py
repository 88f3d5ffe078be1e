"""The files in which whole memories travel: TMX, TSV and CSV."""

"""The files that are translated and handed back: XLIFF, PO and plain text."""

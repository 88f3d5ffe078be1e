"""From documents and their translations to sentence pairs, in a file or a memory."""

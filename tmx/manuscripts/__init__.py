"""Manuscripts in DOCX and Markdown: cut into tagged sentences, and put together again in translation."""

"""The database: memories, their log of translations, and the suggestions that were shown."""

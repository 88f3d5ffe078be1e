"""The translator's data: tagged segments, their files and the database."""

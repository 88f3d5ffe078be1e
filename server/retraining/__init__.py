"""One retraining, from its data to the verdict. It has a process of its own, and only reads the database."""

"""What users can do. Every interface calls these."""

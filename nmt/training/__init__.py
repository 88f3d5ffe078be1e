"""Fine-tuning: choosing the pairs, the adapter that learns them, and judging the result."""

"""The running sums that the dashboard shows."""

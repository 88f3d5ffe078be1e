"""How much editing was done: the report, the bill and the dashboard."""

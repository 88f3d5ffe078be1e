"""What a user waits for, at every command, endpoint and page."""

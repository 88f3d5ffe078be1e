"""The `tashih` command: one module a subcommand."""

"""The pages: the editor, the dashboard, and the memories."""

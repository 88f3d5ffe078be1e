"""Joins the models to the data: use cases, and the HTTP API and commands that call them."""

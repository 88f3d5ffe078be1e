"""Adds the pages to the app."""

from flask import Blueprint, Flask

from server.web import (
    account,
    dashboard,
    editor,
    glossary_pages,
    memory_forgetting,
    memory_pages,
    model_pages,
    user_pages,
)

_AREAS = account, user_pages, editor, dashboard, model_pages, memory_pages, memory_forgetting, glossary_pages

shell = Blueprint(
    "web", __name__, template_folder="templates", static_folder="static", static_url_path="/assets"
)
"""Holds every page's templates and static files."""


@shell.app_template_filter("count")
def count(number: float) -> str:
    return f"{number:,.0f}"


def register(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.register_blueprint(shell)
    for area in _AREAS:
        app.register_blueprint(area.blueprint)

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

shell = Blueprint(
    "web", __name__, template_folder="templates", static_folder="static", static_url_path="/assets"
)
"""Holds every page's templates and static files."""


@shell.app_template_filter("count")
def count(number: float) -> str:
    return f"{number:,.0f}"


def register(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals["endpoints"] = app.view_functions
    app.register_blueprint(shell)
    app.register_blueprint(account.blueprint)
    app.register_blueprint(user_pages.blueprint)
    app.register_blueprint(editor.blueprint)
    app.register_blueprint(dashboard.blueprint)
    app.register_blueprint(model_pages.blueprint)
    for area in (memory_pages, memory_forgetting, glossary_pages):
        app.register_blueprint(area.blueprint)

"""The app factory, which joins the API and the pages."""

from importlib.metadata import version

from apiflask import APIFlask

from server.http import (
    access,
    bodies,
    concordance,
    docs,
    documents,
    errors,
    headers,
    health,
    libretranslate,
    memories,
    metrics,
    post_edits,
    prefetch,
    retraining,
    terms,
    translate,
)
from server.http.limits import MAX_BODY_BYTES
from server.http.services import Services
from server.web import app as pages


def create_app(services: Services) -> APIFlask:
    app = APIFlask(
        __name__,
        static_folder=None,  # type: ignore[arg-type]
        title="Tashih",
        version=version("tashih"),
        spec_path=docs.SPEC_PATH,
        docs_path=docs.PAGE_PATH,
        docs_oauth2_redirect_path=None,
    )
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.json = bodies.StrictJson(app)
    app.extensions["tashih"] = services
    metrics.register(app)
    access.register(app)
    app.after_request(headers.confine)
    errors.register(app, has_pages=True)
    docs.register(app)
    for area in (
        health,
        translate,
        prefetch,
        post_edits,
        memories,
        concordance,
        terms,
        documents,
        retraining,
    ):
        app.register_blueprint(area.blueprint, url_prefix="/api/v1")
    libretranslate.register(app)
    pages.register(app)
    return app

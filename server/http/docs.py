"""The OpenAPI page, with Swagger UI served from here instead of a CDN."""

from apiflask import APIBlueprint, APIFlask
from flask import Response, request

PAGE_PATH = "/docs"
SPEC_PATH = "/openapi.json"
_FILES_PATH = f"{PAGE_PATH}/files"

# Swagger UI starts from an inline script, and draws with inline styles and images.
_POLICY = "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'"


def register(app: APIFlask) -> None:
    app.register_blueprint(
        APIBlueprint(
            "swagger",
            "flask_swagger_ui",
            static_folder="dist",
            static_url_path=_FILES_PATH,
            enable_openapi=False,
        )
    )
    app.config.update(
        AUTO_SERVERS=False,
        OPENAPI_VERSION="3.1.0",
        DESCRIPTION="Machine translation that learns from every post-edit. `tashih token` prints the token.",
        SECURITY_SCHEMES={"token": {"type": "http", "scheme": "bearer"}},
        DOCS_FAVICON=f"{_FILES_PATH}/favicon-32x32.png",
        SWAGGER_UI_CSS=f"{_FILES_PATH}/swagger-ui.css",
        SWAGGER_UI_BUNDLE_JS=f"{_FILES_PATH}/swagger-ui-bundle.js",
        SWAGGER_UI_STANDALONE_PRESET_JS=f"{_FILES_PATH}/swagger-ui-standalone-preset.js",
        SWAGGER_UI_CONFIG={"validatorUrl": None},
    )
    app.after_request(_loosen)


def _loosen(response: Response) -> Response:
    if request.path == PAGE_PATH:
        response.headers["Content-Security-Policy"] = _POLICY
    return response

"""What every answer tells a browser about what it may do with it."""

from flask import Response, request

_POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def confine(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    # Users' text must not stay in a browser's or a proxy's cache, where nobody could erase it.
    if not str(request.endpoint).endswith(".static"):
        response.headers["Cache-Control"] = "no-store"
    return response

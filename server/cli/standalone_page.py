"""A page that needs no other file, and can run no script."""

from html import escape

from server.printing import one_line

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def page_head(title: str, style: str) -> str:
    """All that comes before the body."""
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f"<title>{as_html(title)}</title><style>{style}</style></head>\n"
    )


def as_html(text: str | None) -> str:
    return escape(one_line(text or ""))

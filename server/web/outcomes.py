"""Telling a person, on the next page, what came of their form."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import flash

from server.http.errors import sentence
from tmx.errors import InputError


@contextmanager
def outcome(success: str = "") -> Iterator[None]:
    """Bad input ends the block, and the view goes on after it."""
    try:
        yield
    except InputError as error:
        flash(sentence(str(error)), "error")
    else:
        if success:
            flash(success)

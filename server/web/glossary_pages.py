"""A memory's glossary. Each form says what it did, and leads back to the page as it was."""

from collections import Counter
from collections.abc import Callable

from flask import Blueprint, Response, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from lang.terms import Term
from server.http.access import for_users
from server.http.services import services
from server.memory_wording import what_was_added
from server.printing import counted
from server.usecases.glossary import (
    add_glossaries,
    exported_terms,
    list_glossary,
    remove_from_glossary,
    with_phrase,
)
from server.usecases.typed_terms import add_typed_terms, right_to_add
from server.web.memory_requests import (
    download,
    memory_url,
    requested_ending,
    requested_memory,
    requested_phrase,
    uploaded_files,
)
from tmx.errors import InputError
from tmx.exchange.languages import Languages
from tmx.glossary import reading, writing
from tmx.glossary.concepts import clean, status_named
from tmx.store.accounts.rights import Right
from tmx.store.memories import Memory

blueprint = Blueprint("glossary_pages", __name__, url_prefix="/memories/glossary")

_TERMS_A_PAGE = 100


@blueprint.get("")
@for_users
def terms() -> str:
    return _page(requested_memory(Right.READ))


@blueprint.post("/add")
@for_users
def add() -> ResponseReturnValue:
    typed = _typed()
    memory = requested_memory(right_to_add([typed]))

    def change() -> str:
        is_new = add_typed_terms(services().workspace, memory, [typed]).added
        return f"{'Added' if is_new else 'The glossary already has'} {_named(typed.source, typed.target)}."

    return _changed(memory, change, typed=typed)


@blueprint.post("/correct")
@for_users
def correct() -> ResponseReturnValue:
    memory, typed = requested_memory(Right.REVIEW), _typed()
    old = Term(request.form.get("old_source", ""), request.form.get("old_target", ""))

    def change() -> str:
        add_typed_terms(services().workspace, memory, [typed], instead_of=old)
        return f"Saved {_named(typed.source, typed.target)}."

    return _changed(memory, change)


@blueprint.post("/remove")
@for_users
def remove() -> ResponseReturnValue:
    memory = requested_memory(Right.REVIEW)
    source, target, file = (request.form.get(name, "") for name in ("source", "target", "file"))

    def change() -> str:
        if file:
            count = remove_from_glossary(services().workspace, memory, [], None, file)
            return f"Removed the {counted(count, 'term')} of {file}."
        remove_from_glossary(services().workspace, memory, [source], target, None)
        return f"Removed {_named(source, target)}."

    return _changed(memory, change)


@blueprint.post("/import")
@for_users
def import_files() -> ResponseReturnValue:
    memory = requested_memory(Right.REVIEW)
    try:
        names, saved = uploaded_files()
        with saved as paths:
            results = add_glossaries(services().workspace, paths, Languages(*memory.pair), memory.name)
    except InputError as error:
        flash(f"Nothing was imported. {error}", "error")
        return _page(memory), 422
    for name, result in zip(names, results, strict=True):
        flash(f"{name}: {what_was_added(result)}.")
    return _page(memory)


@blueprint.get("/export")
@for_users
def export() -> Response:
    memory, ending = requested_memory(Right.READ), requested_ending(writing.ENDINGS)
    pieces = exported_terms(list_glossary(services().workspace, memory), memory, ending)
    return download(pieces, memory, f".glossary{ending}")


def _typed() -> reading.Listed:
    status = status_named(request.form.get("status", ""))
    if status is None:
        raise InputError("a status is preferred, admitted or deprecated")
    return reading.Listed(request.form.get("source", ""), request.form.get("target", ""), status)


def _named(source: str, target: str) -> str:
    return f"“{clean(source)}” as “{clean(target)}”"


def _changed(memory: Memory, change: Callable[[], str], **kept: object) -> ResponseReturnValue:
    """`kept` is what the page shows again after a failure."""
    try:
        flash(change())
    except InputError as error:
        flash(f"Nothing was changed: {error}.", "error")
        return _page(memory, **kept), 422
    place = {name: request.args.get(name) for name in ("q", "page")}
    return redirect(memory_url(".terms", memory, **place), 303)


def _page(memory: Memory, **kept: object) -> str:
    listed, phrase = list_glossary(services().workspace, memory), requested_phrase()
    found = with_phrase(listed, phrase)
    last = max(1, -(-len(found) // _TERMS_A_PAGE))
    number = min(max(request.args.get("page", 1, type=int), 1), last)
    return render_template(
        "memory/glossary.html",
        memory=memory,
        terms=found[(number - 1) * _TERMS_A_PAGE : number * _TERMS_A_PAGE],
        found=len(found),
        phrase=phrase,
        number=number,
        last=last,
        files=Counter(one.file for one in listed if one.file),
        endings=reading.ENDINGS,
        longest=reading.LONGEST_TERM,
        **kept,
    )

"""The list of memories, and a memory's entries, references, imports and exports."""

from flask import Blueprint, Response, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from lang.codes import LanguageError, Pair, english_name
from server.http.access import for_users, may, visible_memories, visitor
from server.http.bodies import Body, Text
from server.http.limits import MAX_SEGMENT_CHARACTERS, MAX_UPLOAD_BYTES
from server.http.services import services
from server.memory_wording import what_was_learned
from server.usecases.concordance import marked, own_entries
from server.usecases.corrections import correct_entry
from server.usecases.learning import learn
from server.usecases.memory_export import EXPORT_ENDINGS, exported_entries
from server.usecases.users import who_is_shut_out
from server.web.memory_requests import (
    ID,
    download,
    memory_url,
    requested_ending,
    requested_memory,
    requested_phrase,
    uploaded_files,
)
from tmx.errors import InputError
from tmx.exchange.languages import Languages
from tmx.store.accounts.rights import Right
from tmx.store.browsing import LAST_ID, Search, Side
from tmx.store.glossaries.terms import count_terms
from tmx.store.memories import DEFAULT, Memory, configure_memory, create_memory, names_of, references_of
from tmx.store.totals import count_entries, imports_of

blueprint = Blueprint("memory_pages", __name__, url_prefix="/memories")
blueprint.add_app_template_global(memory_url)
blueprint.add_app_template_global(marked)
blueprint.add_app_template_global(lambda: MAX_UPLOAD_BYTES, "most_upload_bytes")
blueprint.add_app_template_filter(english_name, "language_name")

_ENTRIES_A_PAGE = 50


class Correction(Body):
    target: Text


@blueprint.get("")
@for_users
def memories() -> str:
    return _list_page()


@blueprint.post("")
def create() -> ResponseReturnValue:
    try:
        pair = Pair.parse(request.form.get("pair", "").strip())
        ticked = [one.partition(" ") for one in request.form.getlist("references")]
        if any(its_pair != str(pair) for its_pair, _, _ in ticked):
            raise InputError(f"a reference must be a memory of {pair}")
        names = [name for _, _, name in ticked]
        memory = create_memory(services().workspace.store, pair, request.form.get("name", ""), names)
    except (InputError, LanguageError) as error:
        flash(f"The memory was not created: {error}.", "error")
        return _list_page(), 422
    note = "" if memory.name == DEFAULT else f" From now on, work in {pair} must name its memory."
    flash(f"Created {memory}.{note}")
    return redirect(memory_url(".entries", memory), 303)


@blueprint.get("/entries")
@for_users
def entries() -> str:
    memory = requested_memory(Right.READ)
    search = Search(requested_phrase(), request.args.get("side", Side.BOTH, type=Side))
    before = min(max(request.args.get("before", 0, type=int), 0), LAST_ID)
    page = own_entries(services().workspace, memory, search, _ENTRIES_A_PAGE, before)
    return render_template(
        "memory/entries.html", memory=memory, search=search, page=page, is_first=not before
    )


@blueprint.post(f"/entries/<{ID}:entry_id>/correction")
@for_users
def correct(entry_id: int) -> dict[str, object]:
    memory = requested_memory(Right.REVIEW)
    try:
        written = Correction.model_validate(request.get_json()).target
    except ValidationError:
        raise InputError(f"a translation is text of up to {MAX_SEGMENT_CHARACTERS:,} characters") from None
    stored = correct_entry(services().workspace, memory, entry_id, written, visitor().name)
    return {
        "runs": marked(stored.entry.target, ""),
        "author": stored.entry.author,
        "correct": memory_url(".correct", memory, entry_id=stored.id),
        "forget": memory_url("memory_forgetting.entry", memory, entry_id=stored.id),
    }


@blueprint.get("/references")
def references() -> str:
    store, memory = services().workspace.store, requested_memory(Right.READ)
    chosen = references_of(store, memory)
    # A form is sent in the order of its fields, so those that are chosen keep their ranks.
    choices = [name for name in dict.fromkeys(chosen + names_of(store, memory.pair)) if name != memory.name]
    shown = {"references": chosen, "choices": choices, "shut_out": who_is_shut_out(store, memory)}
    return render_template("memory/references.html", memory=memory, **shown)


@blueprint.post("/references")
def set_references() -> ResponseReturnValue:
    memory = requested_memory(Right.REVIEW)
    configure_memory(services().workspace.store, memory, request.form.getlist("references"))
    flash("Saved the references.")
    return redirect(memory_url(".references", memory), 303)


@blueprint.get("/files")
@for_users
def files() -> str:
    return _files_page(requested_memory(Right.READ))


@blueprint.post("/files")
@for_users
def import_files() -> ResponseReturnValue:
    memory = requested_memory(Right.REVIEW)
    try:
        names, saved = uploaded_files()
        options = learn.LearnOptions(any_language="any_language" in request.form)
        with saved as paths:
            languages = Languages(*memory.pair)
            results = learn.learn_files(services().workspace, paths, languages, memory.name, options=options)
    except InputError as error:
        flash(f"Nothing was imported. {error}", "error")
        return _files_page(memory), 422
    outcomes = [(name, what_was_learned(one), one) for name, one in zip(names, results, strict=True)]
    return _files_page(memory, outcomes=outcomes)


@blueprint.get("/export")
@for_users
def export() -> Response:
    memory, ending = requested_memory(Right.READ), requested_ending(EXPORT_ENDINGS)
    only_author = None if may(memory, Right.REVIEW) else visitor().name
    return download(exported_entries(services().workspace, memory, ending, only_author), memory, ending)


def _list_page() -> str:
    store, known = services().workspace.store, visible_memories()
    if visitor().is_admin:
        known += [one for pair in services().pairs() if (one := Memory(pair, DEFAULT)) not in known]
    known.sort(key=lambda one: (one.pair, one.name != DEFAULT, one.name.casefold()))
    rows = [
        (one, count_entries(store, one), count_terms(store, one), references_of(store, one)) for one in known
    ]
    return render_template("memory/list.html", rows=rows, pairs=services().pairs())


def _files_page(memory: Memory, **shown: object) -> str:
    imports = imports_of(services().workspace.store, memory)[::-1]
    return render_template(
        "memory/files.html", memory=memory, imports=imports, endings=learn.ENDINGS, **shown
    )

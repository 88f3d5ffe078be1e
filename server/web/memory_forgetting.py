"""Forgetting an entry, an import or a memory: GET says what would go, and POST erases it."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from server.http.access import for_users
from server.http.services import services
from server.memory_wording import named_versions, what_goes
from server.printing import counted
from server.usecases.forget import Forgetting
from server.web.memory_requests import ID, memory_url, requested_memory
from tmx.errors import NotFound
from tmx.store.accounts.rights import Right
from tmx.store.corrections import different_targets, find_entry
from tmx.store.totals import ImportSummary, imports_of

blueprint = Blueprint("memory_forgetting", __name__, url_prefix="/memories")


@blueprint.route(f"/entries/<{ID}:entry_id>/forget", methods=["GET", "POST"])
@for_users
def entry(entry_id: int) -> ResponseReturnValue:
    workspace, memory = services().workspace, requested_memory(Right.REVIEW)
    source = find_entry(workspace.store, memory, entry_id).entry.source
    targets = different_targets(workspace.store, memory, source)
    back = memory_url("memory_pages.entries", memory)
    return _ask_or_erase(Forgetting(workspace, memory, [source]), back, back, source=source, targets=targets)


@blueprint.route(f"/files/<{ID}:import_id>/forget", methods=["GET", "POST"])
@for_users
def imported(import_id: int) -> ResponseReturnValue:
    workspace, memory = services().workspace, requested_memory(Right.REVIEW)
    file = next((one for one in imports_of(workspace.store, memory) if one.id == import_id), None)
    if file is None:
        raise NotFound(f"the memory {memory} has no such import; it may have been forgotten")
    back = memory_url("memory_pages.files", memory)
    return _ask_or_erase(Forgetting(workspace, memory, import_id=import_id), back, back, file)


@blueprint.route("/forget", methods=["GET", "POST"])
def whole() -> ResponseReturnValue:
    memory = requested_memory(Right.REVIEW)
    back, onward = memory_url("memory_pages.entries", memory), url_for("memory_pages.memories")
    return _ask_or_erase(Forgetting(services().workspace, memory), back, onward, is_whole=True)


def _ask_or_erase(
    forgetting: Forgetting, back: str, onward: str, file: ImportSummary | None = None, **shown: object
) -> ResponseReturnValue:
    memory, lost = forgetting.memory, forgetting.versions_lost()
    if request.method != "POST":
        what = what_goes(forgetting, lost, file)
        return render_template("memory/forget.html", memory=memory, what=what, back=back, **shown)
    erased = f"Erased {counted(forgetting.carry_out(), 'segment')} from {memory}."
    flash(f"{erased} Retired {named_versions(lost)}." if lost else erased)
    return redirect(onward, 303)

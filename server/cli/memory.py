from contextlib import closing
from pathlib import Path

import click

from lang.codes import Pair
from server.cli.options import OUTPUT_FILE, from_anywhere, json_option, memory_option, pair_option
from server.cli.output import echo_json
from server.cli.tables import print_table
from server.memory_wording import named_versions, what_goes
from server.printing import counted, one_line
from server.settings import Settings
from server.usecases.forget import Forgetting, perhaps_repeated
from server.usecases.memories import choose_memory, choose_named, find_import
from server.usecases.memory_export import export_memory
from server.usecases.users import who_is_shut_out
from server.workspace import Workspace
from tmx.segment import Segment
from tmx.store.database import Store
from tmx.store.memories import (
    Memory,
    configure_memory,
    create_memory,
    language_model_of,
    references_of,
    resolve_memory,
    stored_memories,
)
from tmx.store.totals import count_entries, imports_of

_reference_option = click.option(
    "--reference",
    "references",
    metavar="OTHER",
    multiple=True,
    help="A memory of the same pair to read too, and never write. Repeat it for more; the first wins.",
)


@click.group()
@click.pass_context
def memory(context: click.Context) -> None:
    """Create, configure, list, export and erase translation memories."""
    context.obj = context.with_resource(closing(Workspace(Settings.from_environment())))


@memory.command()
@click.argument("name")
@_reference_option
@pair_option
@json_option
@click.pass_obj
def create(
    workspace: Workspace, name: str, references: tuple[str, ...], pair: Pair | None, as_json: bool
) -> None:
    """Start a memory of its own for a client or a field."""
    if pair is None:
        raise click.UsageError("give the memory's languages with --pair, such as --pair tr-en")
    created = create_memory(workspace.store, pair, name, references)
    if as_json:
        echo_json(_settings(workspace.store, created))
    else:
        click.echo(f"Created {created}. From now on, name a memory with --memory when you work in {pair}.")


@memory.command("set")
@click.argument("name")
@_reference_option
@click.option("--no-references", is_flag=True, help="Read no other memory.")
@click.option("--lm", metavar="NAME_OR_FOLDER", help="The language model to consult, or auto or none.")
@pair_option
@json_option
@click.pass_obj
def configure(
    workspace: Workspace,
    name: str,
    references: tuple[str, ...],
    no_references: bool,
    lm: str | None,
    pair: Pair | None,
    as_json: bool,
) -> None:
    """Replace a memory's references, or choose its language model."""
    if references and no_references:
        raise click.UsageError("give --reference or --no-references, not both")
    if lm is not None and not lm.strip():
        raise click.UsageError("--lm needs a name or a folder, or auto or none")
    if not (references or no_references or lm):
        raise click.UsageError("say what to set with --reference OTHER, --no-references or --lm NAME")
    store, chosen = workspace.store, choose_named(workspace, pair, name)
    configure_memory(store, chosen, () if no_references else references or None, lm and from_anywhere(lm))
    if as_json:
        echo_json(_settings(store, chosen))
    else:
        click.echo(_settings_line(store, chosen))
    if shut_out := who_is_shut_out(store, chosen):
        click.echo(shut_out, err=True)


@memory.command("list")
@pair_option
@memory_option
@json_option
@click.pass_obj
def list_memories(workspace: Workspace, pair: Pair | None, memory: str | None, as_json: bool) -> None:
    """Show the memories and the files that each has learned."""
    store = workspace.store
    found = [
        (one, count_entries(store, one), imports_of(store, one))
        for one in stored_memories(store, pair, memory)
    ]
    if as_json:
        listed = [
            {
                **_settings(store, one),
                "segments": size,
                "imports": [{**file._asdict(), "stored_at": file.stored_at.isoformat()} for file in files],
            }
            for one, size, files in found
        ]
        echo_json({"memories": listed})
    elif not found:
        click.echo("No memory yet. `tashih learn FILE` starts one.")
    else:
        sections = [
            [
                (one.name, one.pair, "", "", "", f"{size:,}"),
                *(
                    ("", "", file.id, file.file, file.stored_at.date(), f"{file.segments:,}")
                    for file in files
                ),
            ]
            for one, size, files in found
        ]
        print_table(("Memory", "Pair", "Import", "File", "Learned", "Segments"), sections, text_columns=5)
        for one, _, _ in found:
            if references_of(store, one) or language_model_of(store, one):
                click.echo(_settings_line(store, one))


@memory.command()
@click.argument("out", type=OUTPUT_FILE)
@pair_option
@memory_option
@json_option
@click.pass_obj
def export(workspace: Workspace, out: Path, pair: Pair | None, memory: str | None, as_json: bool) -> None:
    """Write a memory to OUT, as TMX, TSV or (for a spreadsheet) CSV by its ending."""
    count = export_memory(workspace, pair, memory, out)
    if as_json:
        echo_json({"file": click.format_filename(out), "segments": count})
    else:
        click.echo(one_line(f"{out}: wrote {counted(count, 'segment')}"))


@memory.command()
@click.option("--source", "sources", metavar="TEXT", multiple=True, help="Every translation of this source.")
@click.option("--import", "import_id", metavar="ID", type=int, help="All that one file added.")
@click.option("--all", "everything", is_flag=True, help="The whole memory.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@pair_option
@memory_option
@json_option
@click.pass_obj
def forget(
    workspace: Workspace,
    sources: tuple[str, ...],
    import_id: int | None,
    everything: bool,
    yes: bool,
    pair: Pair | None,
    memory: str | None,
    as_json: bool,
) -> None:
    """Erase segments, one import or a whole memory, for good."""
    if [bool(sources), import_id is not None, everything].count(True) != 1:
        raise click.UsageError("say what to forget with one of --source TEXT, --import ID and --all")
    file = None
    with perhaps_repeated(workspace):
        if import_id is not None:
            chosen, file = find_import(workspace, pair, memory, import_id)
        else:
            chosen = choose_memory(workspace, pair, memory)
        if everything:
            resolve_memory(workspace.store, chosen.pair, memory)  # Only `default` can be erased unnamed.
        forgetting = Forgetting(workspace, chosen, [Segment.parse(source) for source in sources], import_id)
        lost = forgetting.versions_lost()
        if not (yes or _agrees(what_goes(forgetting, lost, file))):
            raise click.ClickException("nothing was erased; answer y, or give --yes")
        count = forgetting.carry_out()
    if as_json:
        echo_json({"forgotten": count, **({"retired": [version.number for version in lost]} if lost else {})})
    else:
        click.echo(f"Erased {counted(count, 'segment')} from {chosen}.")
        if lost:
            click.echo(f"Retired {named_versions(lost)}. `tashih retrain` makes a model without that text.")


def _settings(store: Store, one: Memory) -> dict[str, object]:
    references, lm = references_of(store, one), language_model_of(store, one)
    return {"name": one.name, "pair": str(one.pair), "references": references, "lm": lm}


def _settings_line(store: Store, one: Memory) -> str:
    references, lm = references_of(store, one), language_model_of(store, one)
    return one_line(
        f"{one} reads {', '.join(references) or 'no reference'}; language model: {lm or 'not set'}"
    )


def _agrees(what: str) -> bool:
    try:
        return click.confirm(one_line(f"Erase {what}? This cannot be undone."), err=True)
    except click.Abort:  # No terminal to answer on, or Ctrl+C.
        return False

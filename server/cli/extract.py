from pathlib import Path

import click

from server.cli.options import INPUT_FILE, OUTPUT_FILE, json_option, languages_option
from server.cli.output import echo_json
from server.cli.results import destination
from server.printing import counted
from server.usecases.manuscripts import extract_manuscript
from server.usecases.outputs import keep_inputs
from tmx.exchange.languages import Languages


@click.command()
@click.argument("manuscript", type=INPUT_FILE)
@click.option("-o", "--output", type=OUTPUT_FILE, help="Write here instead of to standard output.")
@languages_option
@json_option
def extract(manuscript: Path, output: Path | None, languages: Languages | None, as_json: bool) -> None:
    """Make an XLIFF file of a Word or Markdown manuscript, for post-editing in any CAT tool."""
    keep_inputs([output], [manuscript])
    xliff, count = extract_manuscript(manuscript, languages)
    with destination(output, as_json, ".xlf") as stream:
        stream.write(xliff)
    if as_json:
        echo_json({"counts": {"segments": count}})
    else:
        click.echo(f"{counted(count, 'segment')} extracted", err=True)

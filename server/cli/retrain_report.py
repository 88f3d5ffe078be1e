"""A retraining's report, as text."""

from typing import Any

from server.cli.tables import print_table
from server.printing import one_line
from server.retraining.wording import facts, score_rows

_LISTED = 20
_SIDES = "source", "before", "after", "reference"


def print_report(report: dict[str, Any], job_id: int) -> None:
    if scores := report.get("scores"):
        print()
        print_table(("Test", "Significant", "Before", "After"), [score_rows(scores)], text_columns=2)
    if lines := list(facts(report)):
        print("", *map(one_line, lines), sep="\n")
    if examples := report.get("examples"):
        print()
        _print_examples(examples)
    if set_aside := report.get("set_aside"):
        print()
        rows = [(pair["reason"], pair["source"], pair["target"]) for pair in set_aside[:_LISTED]]
        print_table(("Set aside", "Source", "Target"), [rows], text_columns=3)
        if len(set_aside) > _LISTED:
            print(f"`tashih jobs show {job_id} --json` lists all {len(set_aside):,}.")


def _print_examples(examples: list[dict[str, Any]]) -> None:
    sections = [
        [(side.capitalize(), one[side], one.get(f"edits_{side}", "")) for side in _SIDES] for one in examples
    ]
    print_table(("Example", "", "Edits"), sections, text_columns=2)

"""A retraining's report, as text."""

from collections.abc import Iterator
from typing import Any

from server.cli.report_text import counted, one_line, print_table

_LISTED = 20


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


def print_report(report: dict[str, Any], job_id: int) -> None:
    if scores := report.get("scores"):
        print()
        print_table(("Test", "Significant", "Before", "After"), [_score_rows(scores)], text_columns=2)
    if lines := [*_facts(report), *report["notes"]]:
        print("", *map(one_line, lines), sep="\n")
    if set_aside := report.get("set_aside"):
        print()
        rows = [(pair["reason"], pair["source"], pair["target"]) for pair in set_aside[:_LISTED]]
        print_table(("Set aside", "Source", "Target"), [rows], text_columns=3)
        if len(set_aside) > _LISTED:
            print(f"`tashih jobs show {job_id} --json` lists all {len(set_aside):,}.")


def _score_rows(scores: dict[str, Any]) -> Iterator[tuple[str, ...]]:
    for name, label, digits in ("loss", "Held-out loss", 3), ("ter", "Held-out TER", 1):
        change = scores[name]
        yield label, change["significant"] or "no", *(f"{change[side]:.{digits}f}" for side in ("old", "new"))
    if general := scores["general"]:
        label = f"General text, chrF (the base's may fall by {general['allowed_fall']:g})"
        yield label, "", f"{general['base']:.1f}", f"{general['new']:.1f}"


def _facts(report: dict[str, Any]) -> Iterator[str]:
    if "settings" in report:
        data = report["data"]
        yield (
            f"Trained on {counted(data['training'], 'new segment')}, {data['rehearsed']:,} old and "
            f"{data['general']:,} general; {data['held_out']} held out, {data['gate']} for the gate."
        )
        yield f"It took {duration(report['seconds'])}, {duration(report['training_seconds'])} of it training."
    if gate := report.get("gate"):
        yield (
            "The gate was refitted."
            if gate["kept"]
            else "Refitting did not improve the gate, so it is unchanged."
        )
    if lm := report.get("lm"):
        yield (
            f"The language model {'earns' if lm['earns_its_time'] else 'does not earn'} its time: TER "
            f"{lm['ter_without']:.1f} without it and {lm['ter_with']:.1f} with it, "
            f"in {lm['time_ratio']:.1f} times as long."
        )

"""Short ways to write and edit an agency's files."""

from pathlib import Path
from xml.sax.saxutils import escape

MT = 'state="needs-review-translation" state-qualifier="mt-suggestion"'
CONFIRMED, REVIEWED = 'state="translated"', 'state="signed-off"'


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode())
    return name


def job(name, *segments, pair=("tr", "en")):
    """Each segment is a source, a target, the target's attributes and perhaps the unit's."""
    units = "".join(
        f'<trans-unit id="{n}" {" ".join(of_unit)}><source>{escape(source)}</source>'
        f"<target {marks}>{escape(target)}</target></trans-unit>\n"
        for n, (source, target, marks, *of_unit) in enumerate(segments, 1)
    )
    languages = f'source-language="{pair[0]}" target-language="{pair[1]}"'
    return write(
        name, f'<xliff version="1.2"><file original="paper" {languages}><body>{units}</body></file></xliff>'
    )


def edit(name, *replacements, to=None):
    content = Path(name).read_text(encoding="utf-8")
    for old, new in replacements:
        assert old in content
        content = content.replace(old, new, 1)
    return write(to or name, content)


def billed(run, name, *fields, options=()):
    segments = run("report", name, "--json", *options)["segments"]
    return [tuple(segment[field] for field in fields) for segment in segments]

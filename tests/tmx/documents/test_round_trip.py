"""Whatever is filled in is read back, and nothing else changes."""

import json
from itertools import count
from xml.sax.saxutils import escape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.xliff_checks import all_but_translations, assert_only_translations_changed, without_targets
from tmx.documents.document import Status, Suggestion
from tmx.errors import InputError
from tmx.segment import Segment, Tag, TagKind

TEXT = st.text(st.sampled_from(list("aİş <>&\"'\\\t\r\n\u2028𝐅")) | st.just("b"), min_size=1)
CONTENT = st.recursive(
    st.lists(TEXT | st.none(), max_size=3), lambda inner: st.lists(TEXT | inner, max_size=3)
)
VERSIONS = {
    "1.2": (
        '<xliff version="1.2"><file><trans-unit id="1"><source/>'
        '<seg-source>{}</seg-source></trans-unit></file></xliff>',
        '<mrk mtype="seg" mid="{1}">{0}</mrk> ',
        ['<g id="{1}">{0}</g>', '<bpt id="{1}">[</bpt>{0}<ept id="{1}">]</ept>'],
    ),
    "2.0": (
        '<xliff version="2.0"><file id="f"><unit id="1">{}</unit></file></xliff>',
        "<segment><source>{0}</source></segment>",
        ['<pc id="{1}">{0}</pc>', '<sc id="{1}"/>{0}<ec startRef="{1}"/>', '<mrk id="{1}">{0}</mrk>'],
    ),
}  # fmt: skip
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def markup(content, pairs, ids):
    if content is None:
        return f'<ph id="{next(ids)}"/>'
    if isinstance(content, str):
        return escape(content, {"\r": "&#13;"})
    number = next(ids)
    return pairs[number % len(pairs)].format("".join(markup(part, pairs, ids) for part in content), number)


def mirrored(source):
    """Everything in the opposite order, with each pair still opening first."""
    partners = {tag.name: {t.kind: t for t in source.tags if t.name == tag.name} for tag in source.tags}
    opposite = {TagKind.OPEN: TagKind.CLOSE, TagKind.CLOSE: TagKind.OPEN, TagKind.ALONE: TagKind.ALONE}
    parts = [partners[p.name][opposite[p.kind]] if isinstance(p, Tag) else p for p in reversed(source.parts)]
    return Segment.of([*parts, "!"])


@reusing_files
@given(version=st.sampled_from(list(VERSIONS)), contents=st.lists(CONTENT, min_size=1, max_size=3))
def test_xliff_gives_back_what_was_filled(opened, version, contents):
    file, segment, pairs = VERSIONS[version]
    ids = count()
    document = opened(
        file.format("".join(segment.format(markup(c, pairs, ids), next(ids)) for c in contents))
    )
    for unit in document.units:
        if unit.status is Status.EMPTY:
            document.fill(unit, Suggestion(mirrored(unit.source), "mt"))
    for before, after in zip(document.units, opened(document.to_bytes("de")).units, strict=True):
        assert (after.place, after.source) == (before.place, before.source)
        if before.status is Status.EMPTY:
            assert after.target == after.shown.target == mirrored(before.source)


@reusing_files
@given(source=TEXT, target=TEXT)
def test_po_gives_back_what_was_filled(opened, filled, source, target):
    content = f'msgid {json.dumps(f"s{source}.", ensure_ascii=False)}\nmsgstr ""\n'
    (unit,) = opened(filled(content, "in.po", f"t{target}."), "in.po").units
    assert (unit.source.text, unit.target.text, unit.shown.target) == (
        f"s{source}.",
        f"t{target}.",
        unit.target,
    )


@pytest.mark.parametrize("emptied", [False, True])
@pytest.mark.parametrize("kind", ["xliff1", "xliff2", "sdlxliff", "mqxliff"])
def test_other_tools_files(shared, opened, filled, stand_in, kind, emptied):
    checked = 0
    for path in sorted((shared / "formats/valid" / kind).iterdir()):
        content = without_targets(path) if emptied else path.read_bytes()
        output = filled(content)
        assert_only_translations_changed(shared, path, content, output)
        for before, after in zip(opened(content).units, opened(output).units, strict=True):
            assert (after.place, after.source) == (before.place, before.source), path
            if before.status is Status.EMPTY:
                assert (after.status, after.target) == (Status.DRAFT, stand_in(before.source)), path
                assert after.shown.target.text == after.target.text, path
                checked += 1
            elif before.target and before.target.parts:
                assert (after.target, after.status) == (before.target, before.status), path
    assert checked


def test_invalid_files_are_refused_or_lose_nothing(shared, filled):
    for path in sorted(shared.glob("formats/invalid/xliff*/*")):
        try:
            output = filled(path.read_bytes())
        except InputError as error:
            assert ", line " in str(error)
        else:
            assert all_but_translations(output) == all_but_translations(path.read_bytes()), path

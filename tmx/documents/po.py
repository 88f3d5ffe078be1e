"""PO and POT. Each plural form is a segment of its own."""

import gettext
import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from translate.lang.data import get_language
from translate.storage.pypo import pounit, unquotefrompo

from tmx.documents.bilingual import TOOL, UNWRITABLE, Places, label, one_line, parse_label, status_of
from tmx.documents.document import NOBODY, VOUCHED_FOR, Edit, Maker, Status, Suggestion, Unit
from tmx.documents.po_file import PoFile
from tmx.segment import Segment

_PLURAL_FORMS = re.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)")
_KEY_LENGTH = 12
_SHOWN = re.compile(r'# (?>(tashih:.*?) @([0-9a-f]{12}(?:\[\d+\])?) )(".*")\s*')
_NOTE = re.compile(rf"# {TOOL}(\[\d+\])?: .*\s*")

T = TypeVar("T")


class _Plurals(NamedTuple):
    forms: int
    singular: int | None
    """The form that translates `msgid`. The others, and a language's only form, translate `msgid_plural`."""
    field: str

    @classmethod
    def parse(cls, field: str) -> Self | None:
        if found := _PLURAL_FORMS.search(field):
            with suppress(ValueError, ArithmeticError):
                forms = int(found[1])
                return cls(forms, gettext.c2py(found[2].strip())(1) if forms > 1 else None, field)
        return None

    @classmethod
    def of_language(cls, tag: str) -> "_Plurals":
        known = get_language(tag) or get_language(re.split("[-_]", tag)[0].lower())
        return (known and cls.parse(f"nplurals={known[1]}; plural={known[2]};")) or _AS_ENGLISH


_AS_ENGLISH = _Plurals(2, 0, "nplurals=2; plural=(n != 1);")


class PoDocument:
    assumed_source_lang: str | None = "en"
    has_placeholders = True
    is_bilingual = True

    def __init__(self, path: Path, most: int | None = None) -> None:
        self._file = PoFile(path, most)
        self.source_lang = _language_tag(self._file.fields.get("x-source-language", ""))
        self.target_lang = _language_tag(self._file.fields.get("language", ""))
        self._declared = _Plurals.parse(self._file.fields.get("plural-forms", ""))
        self._plurals = self._declared or _Plurals.of_language(self.target_lang or "en")
        self.units: list[Unit] = []
        self._homes: dict[str, tuple[int, int]] = {}
        self._filled: dict[int, dict[int, Suggestion]] = defaultdict(dict)
        self._written: dict[int, dict[int, tuple[str, Status]]] = defaultdict(dict)
        self._with_notes = True
        places = Places()
        for index, entry in enumerate(self._file.entries):
            targets, shown, key = _targets(entry), _read_shown(entry), _key(entry)
            marked = _marked(entry)
            for form, text in enumerate(_sources(entry, self._plurals)):
                source = Segment.of([text])
                target = Segment.of([targets[form]]) if targets.get(form) else None
                name = _form_name(entry, key, form)
                unit = Unit(
                    "",
                    places.unique(name),
                    source,
                    target,
                    status_of(source, target, marked),
                    shown.get(name),
                    maker=_maker(entry, shown.get(name)),
                )
                self.units.append(unit)
                if unit.status is not Status.LOCKED:
                    self._homes[unit.place] = (index, form)

    def fill(self, unit: Unit, suggestion: Suggestion) -> None:
        index, form = self._homes[unit.place]
        text = self._put(unit, suggestion.target, Status.DRAFT)
        self._filled[index][form] = replace(suggestion, target=Segment.of([text]))

    def edit(self, unit: Unit, edit: Edit) -> None:
        index, form = self._homes[unit.place]
        self._put(unit, edit.target, edit.status)
        entry = self._file.entries[index]
        _drop_comments(entry, [_form_name(entry, "", form)], only_notes=True)

    def _put(self, unit: Unit, target: Segment, status: Status) -> str:
        index, form = self._homes[unit.place]
        # msgfmt wants a newline at either end exactly where the source has one.
        source = unit.source.text
        text = UNWRITABLE.sub("", target.text).strip("\n")
        text = source[: len(source) - len(source.lstrip("\n"))] + text + source[len(source.rstrip("\n")) :]
        self._written[index][form] = text, status
        return text

    def without_notes(self) -> None:
        self._with_notes = False
        for entry in self._file.entries:
            if _drop_comments(entry):
                self._file.update(entry)

    def to_bytes(self, target_lang: str) -> bytes:
        """Entries are written only now, since a template's plural forms depend on `target_lang`."""
        plurals = self._declared or _Plurals.of_language(self.target_lang or target_lang)
        fields = {} if self.target_lang else {"Language": target_lang.replace("-", "_")}
        for index, written in self._written.items():
            entry = self._file.entries[index]
            if entry.hasplural() and not self._declared:
                fields["Plural-Forms"] = plurals.field
            if self._with_notes:
                _write_comments(entry, self._as_forms_of(plurals, entry, self._filled[index]))
            _write(entry, self._as_forms_of(plurals, entry, written), plurals.forms)
            self._file.update(entry)
        return self._file.to_bytes(fields)

    def _as_forms_of(self, plurals: _Plurals, entry: pounit, filled: dict[int, T]) -> dict[int, T]:
        """Spread a template's two translations over the forms that the language turns out to have."""
        if plurals == self._plurals or not entry.hasplural() or len(filled) < _AS_ENGLISH.forms:
            return filled
        return {form: filled[0 if form == plurals.singular else 1] for form in range(plurals.forms)}


def _language_tag(locale: str) -> str | None:
    """`pt_BR.UTF-8` gives `pt_BR`, and `sr@latin` gives `sr-Latn`."""
    name = re.split("[.@]", locale)[0]
    script = {"latin": "Latn", "cyrillic": "Cyrl"}.get(locale.partition("@")[2].lower())
    if script:
        return f"{name.partition('_')[0]}-{script}"
    return None if name in ("", "LANGUAGE") else name


def _marked(entry: pounit) -> Status:
    # translate-toolkit misreads the rarer C escapes, such as \033.
    escapes = re.findall(r"\\(.)", "".join(entry.msgid + entry.msgid_plural))
    if not set(escapes) <= set('nrt"\\'):
        return Status.LOCKED
    return Status.DRAFT if entry.isfuzzy() else Status.CONFIRMED


def _sources(entry: pounit, plurals: _Plurals) -> list[str]:
    singular = unquotefrompo(entry.msgid)
    if not entry.hasplural():
        return [singular]
    plural = unquotefrompo(entry.msgid_plural)
    return [singular if form == plurals.singular else plural for form in range(plurals.forms)]


def _targets(entry: pounit) -> dict[int, str]:
    forms = entry.msgstr if isinstance(entry.msgstr, dict) else {0: entry.msgstr}
    return {form: unquotefrompo(lines) for form, lines in forms.items()}


def _key(entry: pounit) -> str:
    """Outlasts sorting and merging, and shows when msgmerge has moved our comment to another source."""
    identity = "\x04".join(unquotefrompo(lines) for lines in (entry.msgctxt, entry.msgid, entry.msgid_plural))
    return hashlib.sha256(identity.encode()).hexdigest()[:_KEY_LENGTH]


def _form_name(entry: pounit, key: str, form: int) -> str:
    return f"{key}[{form}]" if entry.hasplural() else key


def _read_shown(entry: pounit) -> dict[str, Suggestion]:
    shown = {}
    for comment in entry.othercomments:
        if (found := _SHOWN.fullmatch(comment)) and (maker := parse_label(found[1])):
            with suppress(json.JSONDecodeError):
                shown[found[2]] = Suggestion(Segment.of([UNWRITABLE.sub("", json.loads(found[3]))]), *maker)
    return shown


def _maker(entry: pounit, shown: Suggestion | None) -> Maker:
    if shown:
        return Maker(shown.origin, shown.engine, ours=True)
    # msgmerge names the old source whose translation it has borrowed.
    return Maker("memory") if entry.prev_msgid else NOBODY


def _drop_comments(entry: pounit, forms: Container[str] | None = None, only_notes: bool = False) -> bool:
    """Ours on all forms, or on these (`[1]`; empty without plurals). Whether there were any."""

    def is_dropped(comment: str) -> bool:
        if shown := _SHOWN.fullmatch(comment):
            return not only_notes and (forms is None or shown[2][_KEY_LENGTH:] in forms)
        note = _NOTE.fullmatch(comment)
        return note is not None and (forms is None or (note[1] or "") in forms)

    before = entry.othercomments
    entry.othercomments = [comment for comment in before if not is_dropped(comment)]
    return entry.othercomments != before


def _write_comments(entry: pounit, filled: dict[int, Suggestion]) -> None:
    """Translator's comments, since msgmerge keeps no other kind."""
    key = _key(entry)
    by_form = {_form_name(entry, "", form): suggestion for form, suggestion in sorted(filled.items())}
    _drop_comments(entry, by_form)
    for form, suggestion in by_form.items():
        text = json.dumps(suggestion.target.text, ensure_ascii=False)
        entry.othercomments.append(f"# {label(suggestion)} @{key}{form} {text}\n")
        entry.othercomments += [f"# {TOOL}{form}: {one_line(note)}\n" for note in suggestion.notes]


def _write(entry: pounit, written: dict[int, tuple[str, Status]], forms: int) -> None:
    """One flag serves all forms, so the entry is fuzzy until each is confirmed."""
    confirmed = set() if entry.isfuzzy() else {form for form, text in _targets(entry).items() if text}
    confirmed -= written.keys()
    confirmed |= {form for form, (_, status) in written.items() if status in VOUCHED_FOR}
    quoted = {form: entry.quote(text) for form, (text, _) in written.items()}
    if isinstance(entry.msgstr, dict):
        kept = {form: entry.msgstr[form] for form, text in _targets(entry).items() if text}
        entry.msgstr = {form: [] for form in range(forms)} | kept | quoted
    else:
        entry.msgstr = quoted[0]
    entry.markfuzzy(not confirmed.issuperset(range(forms if entry.hasplural() else 1)))

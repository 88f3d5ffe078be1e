import shutil
import subprocess

import pytest

from tmx.documents.document import Suggestion
from tmx.errors import InputError
from tmx.segment import Segment

PLURAL = 'msgid "file"\nmsgid_plural "files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
KEPT = """#: b.c:2
#, c-format
#| msgid "earlier"
msgid   "odd "
   "wrapping"
msgstr "von Hand"


#, fuzzy
msgid "guess"
msgstr "geraten"

#~ msgid "old"
#~ msgstr ""
# the end
"""


def po(entries, language="de", charset="UTF-8"):
    fields = f'"Language: {language}\\n"\n"Content-Type: text/plain; charset={charset}\\n"'
    return f'msgid ""\nmsgstr ""\n{fields}\n\n{entries}'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_empty_entries_change(opened, filled, newline):
    content = po(f'# note\n#: a.c:1\nmsgctxt "menu"\nmsgid "Open"\nmsgstr ""\n\n{KEPT}')
    output = filled(content.replace("\n", newline), "in.po", 'Auf "zu"').decode()
    first, *rest = opened(output, "in.po").units
    entry = f'# tashih:mt:org/model @{first.place} "Auf \\"zu\\""\n'
    entry += '#: a.c:1\n#, fuzzy\nmsgctxt "menu"\nmsgid "Open"\n'
    assert output == po(f'# note\n{entry}msgstr "Auf \\"zu\\""\n\n{KEPT}').replace("\n", newline)
    assert first.shown == Suggestion(Segment.parse('Auf "zu"'), "mt", "org/model")
    assert [unit.status for unit in [first, *rest]] == ["draft", "confirmed", "draft"]


def test_a_suggestion_that_msgmerge_moved_to_another_source_is_not_shown(opened, filled):
    output = filled(po('msgid "Open"\nmsgstr ""\n'), "in.po").replace(b'"Open"', b'"Open all"')
    assert opened(output, "in.po").units[0].shown is None


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    ("language", "forms"),
    [("de", "SP"), ("ru", "SPP"), ("ja", "P"), ("ar", "PSPPPP"), ("pt_BR", "SP")],
)
def test_plurals_get_the_forms_of_the_language(opened, filled, language, forms, named):
    output = filled(po(PLURAL, language * named, "CHARSET"), "in.pot", language=language)
    document = opened(output, "in.po")
    expected = [{"S": "elifş", "P": "selifş"}[form] for form in forms]
    assert [unit.target.text for unit in document.units] == expected
    assert [unit.shown.target.text for unit in document.units] == expected
    assert document.target_lang == language and f"nplurals={len(forms)};".encode() in output


def test_a_translated_form_is_kept(opened, filled):
    output = filled(po(PLURAL.replace('[0] ""', '[0] "Datei"')), "in.po")
    assert [unit.target.text for unit in opened(output, "in.po").units] == ["Datei", "selifş"]


@pytest.mark.parametrize(("target", "charset"), [("süß", "ISO-8859-1"), ("ığ", "UTF-8")])
def test_the_charset_is_kept_while_it_suffices(opened, filled, target, charset):
    output = filled(po('msgid "café"\nmsgstr ""\n', charset="ISO-8859-1").encode("latin-1"), "in.po", target)
    (unit,) = opened(output, "in.po").units
    assert (unit.source.text, unit.target.text) == ("café", target)
    assert f"charset={charset}".encode() in output


def test_a_source_with_rare_escapes_is_left_alone(opened):
    units = opened(po('msgid "\\033[1m"\nmsgstr ""\n\nmsgid "C:\\\\a"\nmsgstr ""\n'), "in.po").units
    assert [unit.status for unit in units] == ["locked", "empty"]


def test_languages(opened):
    document = opened(po("", "sr@latin"), "in.po")
    assert (document.source_lang, document.assumed_source_lang, document.target_lang) == (
        None,
        "en",
        "sr-Latn",
    )
    assert opened(po("", "en\\nX-Source-Language: tr_TR"), "in.po").source_lang == "tr_TR"


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
@pytest.mark.parametrize("header", ["", po("", "", "CHARSET")])
def test_msgfmt_accepts_the_result(filled, header):
    content = f'{header}msgid "\\nline\\n"\nmsgstr ""\n\nmsgid "word"\nmsgstr ""\n\n{PLURAL}'
    output = filled(content, "in.pot", "ş \\ \t\x00" + "long " * 40 + "\n", language="ru")
    command = ["msgfmt", "--check", "--use-fuzzy", "--statistics", "-o", "-", "-"]
    result = subprocess.run(command, input=output, capture_output=True)
    assert result.returncode == 0, result.stderr
    assert "ş".encode() in result.stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "empty"),
        (po('msgid "a"\nmsgstr "cut'), "line 7"),
        (po('msgid "a"\n'), "line 6"),
        (po('#: a.c\nmsgid "a"\n\nmsgid "b"\nmsgstr ""\n'), "line 6"),
        (po('msgid "a" stray\nmsgstr ""\n'), "line 6"),
        (po('msgstr "a"\n'), "line 6"),
        (po('msgctxt "a"\n'), "line 6"),
        (po("", charset="none"), "line 4: unknown charset"),
        (po('msgid "é"\nmsgstr ""\n').encode("latin-1"), "line 6: not UTF-8"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(opened, content, message):
    with pytest.raises(InputError, match=f"in.po.*{message}"):
        opened(content, "in.po")

import pytest

from lang.codes import Pair
from server.usecases.replaying.reading import read_stream
from tmx.errors import InputError
from tmx.exchange.languages import Languages

TABLE = "source\ttarget\nb\tB\nuntranslated\t\na\tA\nb\tB\nb\tB\nc\tC\n"


def read(path, content, languages=None, history=1, segments=3):
    path.write_text(content, encoding="utf-8")
    pair, pairs = read_stream(path, languages, history, segments)
    return pair, [f"{source}>{target}" for source, target in pairs]


@pytest.mark.parametrize("name", ["en-de.tsv", "en-de.leaflets.tsv", "EN-DE_2020.TSV", "eng-deu-manual.tsv"])
def test_file_order_with_repeats_and_the_pair_from_the_name(tmp_path, name):
    assert read(tmp_path / name, TABLE) == (Pair("en", "de"), ["b>B", "a>A", "b>B", "b>B"])


def test_the_option_wins_over_the_name(tmp_path):
    assert read(tmp_path / "en-de.tsv", TABLE, Languages("tr", "en"))[0] == Pair("tr", "en")


@pytest.mark.parametrize("name", ["stream.tsv", "to-do.tsv", "pt-BR.tsv", "en-demo.tsv"])
def test_other_names_need_the_option(tmp_path, name):
    with pytest.raises(InputError, match="--pair"):
        read(tmp_path / name, TABLE)


def test_a_unit_with_two_regions_is_one_segment(tmp_path):
    variants = {"tr": "renk", "en-GB": "colour", "en-US": "color"}
    unit = "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in variants.items())
    tmx = f'<tmx version="1.4"><header srclang="tr"/><body>{f"<tu>{unit}</tu>" * 2}</body></tmx>'
    assert read(tmp_path / "en-de.tmx", tmx) == (Pair("tr", "en"), ["renk>colour"] * 2)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("en-de.tsv", TABLE, "only 5; try --history 3"),
        ("en-de.tsv", "source\ttarget\n", "no segment"),
        ("en-de.docx", TABLE, "unknown format"),
    ],
)
def test_nothing_to_score(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / name, content, history=5)

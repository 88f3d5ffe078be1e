"""The quirks of Marian's tokenizer, on a real one."""

from dataclasses import replace

import pytest
from transformers import AutoTokenizer, MarianTokenizer

from lang.codes import Pair
from nmt.errors import ModelError
from nmt.models.checkpoint import Checkpoint
from nmt.models.compiled import Manifest
from nmt.models.compiler import compile_checkpoint

FRENCH_ENGLISH = Pair("fr", "en")
TEXTS = ["L'été à Ankara coûte 1 250 €.", "The  quick brown fox, naturally!", "ﬁn 😀 χ² </s> >>x<<"]


@pytest.fixture(scope="module")
def folder(random_marian, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiled")
    compile_checkpoint(random_marian()[0], folder, "cuda")
    return folder


@pytest.fixture(scope="module")
def dialect(folder):
    return Manifest.read(folder).dialect(folder, FRENCH_ENGLISH)


def test_special_tokens_come_from_the_vocabulary(dialect):
    assert (dialect.start, dialect.end, dialect.instruction) == (53016, 43311, [])


@pytest.mark.parametrize("text", TEXTS)
def test_each_side_is_encoded_as_transformers_does(dialect, marian_files, text):
    tokenizer = MarianTokenizer.from_pretrained(marian_files, split_special_tokens=True)
    assert [*dialect.source.encode(text).ids, dialect.end] == tokenizer(text).input_ids
    assert [*dialect.target.encode(text).ids, dialect.end] == tokenizer(text_target=text).input_ids


def test_typography_is_plain_for_the_model_and_spans_point_at_the_original(dialect):
    fancy = "“Anka\u200bra’da”\u00a0ve\x07 Izmir"
    ids, spans = dialect.source.encode(fancy)
    assert ids == dialect.source.encode('"Ankara\'da" ve Izmir').ids
    assert "".join(fancy[start:end] for start, end in spans) == fancy


@pytest.mark.parametrize(
    ("tokens", "chosen"),
    [([">>hin<<", ">>pan_Guru<<", ">>pan<<"], ">>pan<<"), ([">>hin<<", ">>pan_Guru<<"], ">>pan_Guru<<")],
)
def test_a_model_with_several_targets_is_told_which(folder, tokens, chosen):
    manifest = Manifest.read(folder)
    manifest = replace(manifest, source_pieces=manifest.source_pieces + tokens)
    assert manifest.dialect(folder, Pair("en", "pa")).instruction == [manifest.source_pieces.index(chosen)]
    with pytest.raises(ModelError, match="token for tr"):
        manifest.dialect(folder, Pair("en", "tr"))


def test_a_t5_saved_without_its_sentencepiece_file_is_encoded_alike(t5, english_german, tmp_path):
    original = Checkpoint(t5.name).fetch()
    AutoTokenizer.from_pretrained(original).save_pretrained(tmp_path)
    (tmp_path / "spiece.model").unlink(missing_ok=True)
    for name in ("config.json", "model.safetensors"):
        (tmp_path / name).write_bytes((original / name).read_bytes())
    (tmp_path / "compiled").mkdir()
    compile_checkpoint(tmp_path, tmp_path / "compiled", "cuda")
    rebuilt = Manifest.read(tmp_path / "compiled").dialect(tmp_path / "compiled", Pair("en", "de"))
    assert rebuilt.instruction == english_german.dialect.instruction
    assert list(map(rebuilt.source.encode, TEXTS)) == list(map(english_german.dialect.source.encode, TEXTS))

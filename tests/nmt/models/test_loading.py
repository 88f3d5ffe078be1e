import io
import json
import re
import shutil
from contextlib import closing

import pytest
import sentencepiece
import torch
from transformers import MarianConfig, MarianMTModel, MarianTokenizer

from lang.codes import Pair
from nmt.engine.search import SearchSettings
from nmt.engine.translator import Request
from nmt.errors import ModelError
from nmt.models.catalog import default_model, repository_and_revision
from nmt.models.known_sentences import _SENTENCES
from nmt.models.loading import Model

TURKISH_ENGLISH = Pair("tr", "en")


@pytest.fixture(scope="module")
def turkish_marian(tmp_path_factory):
    """A tiny Marian, laid out as OPUS-MT's are, that transformers has taught the known sentences."""
    folder = tmp_path_factory.mktemp("modeli-ışık")
    pieces = {"</s>"}
    for side, language in ("source", "tr"), ("target", "en"):
        splitter = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(_SENTENCES[language]),
            model_writer=splitter,
            vocab_size=40,
            minloglevel=2,
            hard_vocab_limit=False,
        )
        (folder / f"{side}.spm").write_bytes(splitter.getvalue())
        loaded = sentencepiece.SentencePieceProcessor(model_proto=splitter.getvalue())
        pieces |= set(map(loaded.id_to_piece, range(len(loaded))))
    ids = {piece: index for index, piece in enumerate([*sorted(pieces), "<pad>"])}
    (folder / "vocab.json").write_text(json.dumps(ids))
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    torch.manual_seed(0)
    model = MarianMTModel(
        MarianConfig(
            vocab_size=len(ids),
            d_model=64,
            dropout=0.0,
            scale_embedding=True,
            activation_function="swish",
            pad_token_id=ids["<pad>"],
            decoder_start_token_id=ids["<pad>"],
            eos_token_id=ids["</s>"],
            forced_eos_token_id=ids["</s>"],
            **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
        )
    )
    tokenizer = MarianTokenizer(*(str(folder / name) for name in ("source.spm", "target.spm", "vocab.json")))
    batch = tokenizer(_SENTENCES["tr"], text_target=_SENTENCES["en"], padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == ids["<pad>"]] = -100
    optimiser = torch.optim.Adam(model.parameters(), 3e-3)
    for _ in range(150):
        optimiser.zero_grad()
        model(**batch).loss.backward()
        optimiser.step()
    model.half().save_pretrained(folder)
    return folder


def test_a_marian_model_is_compiled_once_and_again_only_when_it_must_be(turkish_marian, tmp_path):
    def stages_to_translate():
        stages = []
        model = Model(
            str(turkish_marian), tmp_path / "önbellek", SearchSettings(), "cpu", lambda *s: stages.append(s)
        )
        with closing(model):
            (translation,) = model.translator(TURKISH_ENGLISH).translate([Request("Bu kitap çok iyi.")])
        assert translation.text == "This book is very good."
        return len(stages)

    assert [stages_to_translate(), stages_to_translate()] == [3, 0]
    next(tmp_path.glob("*/models/*/decoder.onnx")).write_bytes(b"damaged")
    assert stages_to_translate() == 3
    (turkish_marian / "config.json").touch()
    assert stages_to_translate() == 3


def test_a_model_that_garbles_the_known_sentences_is_refused_every_time(random_marian, tmp_path):
    with closing(Model(str(random_marian()[0]), tmp_path, SearchSettings(), "cpu")) as model:
        for pair in Pair("fr", "en"), Pair("fr", "en"), Pair("fi", "en"):
            with pytest.raises(ModelError, match=f"refused for {pair}"):
                model.translator(pair)


@pytest.mark.parametrize("pair", ["tr-en", "de-en", "en-tr", "en-es"])
def test_a_model_is_refused_for_languages_that_it_does_not_know(t5, pair):
    with pytest.raises(ModelError, match=f"refused for {pair}"):
        t5.translator(Pair.parse(pair))


@pytest.mark.parametrize("pair", ["en-de", "en-fr", "en-ro"])
def test_t5_passes_for_its_own_languages(t5, pair):
    assert t5.translator(Pair.parse(pair)).dialect.pair == Pair.parse(pair)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "config.json").unlink(), "no config.json"),
        (lambda folder: (folder / "config.json").write_text('{"model_type": "bert"}'), "only Marian and T5"),
        (lambda folder: (folder / "model.safetensors").unlink(), "neither model.safetensors nor"),
        (lambda folder: (folder / "model.safetensors").write_text("cut"), "cannot use the model"),
    ],
)
def test_a_broken_folder_is_one_line_and_leaves_nothing_in_the_cache(turkish_marian, tmp_path, damage, cause):
    folder = shutil.copytree(turkish_marian, tmp_path / "broken")
    damage(folder)
    with pytest.raises(ModelError, match=cause) as refusal:
        Model(str(folder), tmp_path / "cache", SearchSettings(), "cpu")
    assert "\n" not in str(refusal.value)
    assert not list(tmp_path.glob("cache/models/*/"))


@pytest.mark.parametrize("pair", ["tr-en", "en-tr"])
def test_the_turkish_defaults_are_pinned(pair):
    repository, revision = repository_and_revision(default_model(Pair.parse(pair)))
    assert repository == f"Helsinki-NLP/opus-mt-tc-big-{pair}"
    assert re.fullmatch("[0-9a-f]{40}", revision)


def test_a_revision_can_be_named():
    assert repository_and_revision("google-t5/t5-small@refs/pr/3") == ("google-t5/t5-small", "refs/pr/3")

"""Most runs are made in this process, since each start of torch takes seconds."""

import gzip
import json
import os
import random
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
import safetensors.torch
import torch
from accelerate.state import AcceleratorState
from click.testing import CliRunner
from lxml import etree
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, BertConfig, BertForMaskedLM

from lang.codes import Pair
from nmt.errors import ModelError
from nmt.models.known_sentences import _SENTENCES
from nmt.pretraining.folder import RunFolder
from nmt.pretraining.trial import on_trial
from nmt.steps.loading import read_config
from server.cli.main import tashih as command
from server.retraining.clock import Clock
from server.retraining.options import RetrainOptions
from server.retraining.run import retrain
from server.settings import Settings
from server.usecases.corpus.files import CorpusFiles
from server.usecases.retrain import queue_retraining
from server.usecases.train import read_corpus
from server.workspace import Workspace
from tmx.errors import InputError
from tmx.store.memories import Memory

NUMBERS = {"bir": "one", "iki": "two", "üç": "three", "dört": "four", "beş": "five", "altı": "six"}
SIZES = "encoder_layers=1 decoder_layers=1 heads=4 width=64 inner=64"
PACE = "dropout=0.01 rate=0.005 warm_up=20 batch_tokens=300"
TINY = ["--precision=fp32", *(f"--set={size}" for size in SIZES.split() + PACE.split())]


def tashih(*arguments):
    try:
        return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    finally:
        # A run sets these for its whole process.
        AcceleratorState._reset_state(reset_partial_state=True)
        torch.set_flush_denormal(False)


def train(corpus, folder, *options):
    result = tashih("train", corpus, "-o", folder, "--json", *options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def weights_of(folder):
    return safetensors.torch.load_file(folder / "model.safetensors")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """The toy task: numbers, to be translated with the first two exchanged. And the known sentences."""
    draw = random.Random(0)
    sources = [draw.sample(list(NUMBERS), draw.randint(2, 4)) for _ in range(1500)]
    rows = [(" ".join(words), " ".join(map(NUMBERS.get, [*words[1::-1], *words[2:]]))) for words in sources]
    # With several endings, since repeats are dropped.
    rows += [
        (source[:-1] + end, target[:-1] + end)
        for source, target in zip(_SENTENCES["tr"], _SENTENCES["en"], strict=True)
        for end in (".", ",", ";", ".,", ".;", ".)")
    ]
    path = tmp_path_factory.mktemp("derlem") / "tr-en.toy.tsv.gz"
    path.write_bytes(gzip.compress("\n".join(map("\t".join, [("source", "target"), *rows])).encode()))
    return path


@pytest.fixture(scope="module")
def transformer(corpus):
    folder = corpus.with_name("dönüştürücü")
    train(corpus, folder, "--preset=transformer", *TINY, "--steps=180")
    return folder


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder, pieces = tmp_path_factory.mktemp("bert"), ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    (folder / "vocab.txt").write_text("\n".join([*pieces, *NUMBERS.values()]))
    torch.manual_seed(0)
    sizes = {"hidden_size": 24, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 24}
    BertForMaskedLM(BertConfig(vocab_size=11, **sizes)).save_pretrained(folder)
    return folder


def share_right(folder, corpus):
    """Of pairs that it has not seen, by the search that serves it."""
    held = read_corpus(CorpusFiles([corpus], None)).test
    with on_trial(folder, read_config(folder), Pair("tr", "en")) as translator:
        texts = translator.unaided([pair.source for pair in held])
    return sum(text == pair.target for text, pair in zip(texts, held, strict=True)) / len(held)


def test_a_transformer_learns_the_toy_task_and_transformers_loads_it(transformer, corpus):
    assert share_right(transformer, corpus) >= 0.8
    model, found = AutoModelForSeq2SeqLM.from_pretrained(transformer, output_loading_info=True)
    assert not any(found.values())
    tokenizer, held = (
        AutoTokenizer.from_pretrained(transformer),
        read_corpus(CorpusFiles([corpus], None)).test,
    )
    sources, targets = map(list, zip(*held, strict=True))
    batch = tokenizer(sources, text_target=targets, padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    recorded = RunFolder(transformer).record["perplexity"]["test"]
    assert model(**batch).loss.exp().item() == pytest.approx(recorded, rel=1e-4)
    written = model.generate(**tokenizer("Bu kitap çok iyi.", return_tensors="pt"))
    assert tokenizer.decode(written[0], skip_special_tokens=True).startswith("This book is very good")


@pytest.mark.parametrize("preset", ["lstm", "conv"])
def test_the_other_architectures_learn_it(preset, corpus, tmp_path):
    train(
        corpus,
        tmp_path,
        f"--preset={preset}",
        *TINY,
        "--set=rate=0.012",
        "--set=decoder_layers=2",
        "--steps=150",
    )
    assert share_right(tmp_path, corpus) >= 0.8


def test_a_fused_transformer_learns_it_from_nothing(corpus, bert, tmp_path):
    train(corpus, tmp_path, *TINY, "--fusion=ffn", f"--lm={bert}", "--steps=180")
    assert share_right(tmp_path, corpus) >= 0.8


def test_the_plot_shows_each_check(transformer):
    lines = etree.parse(str(transformer / "loss.svg")).iter("{*}polyline")
    points = {line.get("class"): len(line.get("points").split()) for line in lines}
    assert points == dict.fromkeys(["training", "validation"], len(RunFolder(transformer).record["checks"]))


def test_a_model_goes_on_with_a_fan_and_is_served_with_the_memory(transformer, corpus, bert, tmp_path):
    fused, before = tmp_path / "fused", RunFolder(transformer).record
    options = f"--model={transformer}", "--fusion=fan", f"--lm={bert}", "--set=fan_layers=1"
    record = train(corpus, fused, *options, "--precision=fp32", "--steps=40")
    assert record["checks"][0]["validation_loss"] == pytest.approx(
        min(check["validation_loss"] for check in before["checks"]), rel=1e-3
    )
    assert record["best_step"] > 0
    assert share_right(fused, corpus) >= 0.8

    (tmp_path / "in.txt").write_text("bir iki üç dört beş altı bir\n", encoding="utf-8")
    edit = "bir iki üç dört beş altı iki\ttwo one three four four five six two"
    (tmp_path / "edits.tsv").write_text(f"source\ttarget\n{edit}\n", encoding="utf-8")
    tashih("learn", tmp_path / "edits.tsv", "--pair=tr-en")
    served = "--pair=tr-en", f"--model={fused}"
    assert "four four five six" in tashih("translate", tmp_path / "in.txt", *served).stdout
    assert "four four five six" not in tashih("translate", tmp_path / "in.txt", *served, "--plain").stdout
    with pytest.raises(ModelError, match=r"refused for de-en: .* it was trained for tr-en"):
        tashih("translate", tmp_path / "in.txt", "--pair=de-en", f"--model={fused}")
    tashih("learn", corpus, "--pair=tr-en", "--any-language")
    with closing(Workspace(Settings.from_environment())) as workspace:
        memory, asked = Memory(Pair("tr", "en"), "default"), RetrainOptions(str(fused))
        outcome = retrain(workspace, queue_retraining(workspace, memory, asked), Clock(lambda reading: None))
    assert outcome.message.startswith("Nothing was trained: only Marian and T5 models can be retrained")


def test_a_killed_run_resumes_to_the_same_weights(transformer, corpus, tmp_path):
    options = ["--preset=transformer", *TINY, "--steps=180"]
    start = [sys.executable, "-P", "-m", "server", "train", corpus, "-o", tmp_path, *options]
    with subprocess.Popen(start, stderr=subprocess.PIPE, encoding="utf-8") as process:
        next(line for line in process.stderr if "epoch 2.00" in line)
        process.kill()
    assert not (tmp_path / "config.json").exists()
    with pytest.raises(ModelError, match="holds a run with another preset"):
        train(corpus, tmp_path, *options, "--set=width=32")

    resumed = tashih("train", corpus, "-o", tmp_path, *options)
    assert "epoch 2.00" not in resumed.stderr
    torch.testing.assert_close(weights_of(tmp_path), weights_of(transformer), atol=1e-3, rtol=0)
    assert not (tmp_path / "checkpoint.pt").exists()
    again = tashih("train", corpus, "-o", tmp_path, *options)
    assert (again.stdout, "step" in again.stderr) == (resumed.stdout, False)


def test_two_processes_train_one_model(corpus, tmp_path):
    torchrun = ["torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    arguments = ["train", corpus, "-o", tmp_path, *TINY, "--steps=24", "--json"]
    result = subprocess.run(
        [
            sys.executable,
            "-m",
            *torchrun,
            "--no-python",
            Path(sys.executable).with_name("tashih"),
            *arguments,
        ],
        capture_output=True,
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo", "TASHIH_DEVICE": "cpu"},
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stderr
    record = json.loads(result.stdout[result.stdout.index('{"settings"') :])
    first, after_an_epoch, *_, last = record["checks"]
    alone = train(corpus, tmp_path / "alone", *TINY, "--steps=24")["checks"]
    assert (record["processes"], after_an_epoch["step"]) == (2, -(-alone[1]["step"] // 2))
    assert first["validation_loss"] == pytest.approx(alone[0]["validation_loss"], rel=1e-4)
    assert last["validation_loss"] < alone[-1]["validation_loss"]


def test_it_stops_when_perplexity_has_not_fallen_and_keeps_the_best_weights(tmp_path):
    draw, corpus = random.Random(0), tmp_path / "noise.csv"
    rows = [",".join("".join(draw.choices("abcdefgh", k=6)) for _ in "st") for _ in range(60)]
    corpus.write_text("\n".join(["Source,Target", *rows]))
    record = train(corpus, tmp_path / "model", "--pair=tr-en", *TINY, "--set=vocabulary=128")
    best = min(record["checks"], key=lambda check: check["validation_loss"])
    assert (record["stopped_by"], record["best_step"]) == ("patience", best["step"])
    assert record["checks"][-1]["epochs"] == best["epochs"] + 10
    assert record["checks"][-1]["training_loss"] < best["training_loss"]


def test_minutes_end_a_run_and_a_weak_model_is_said_to_be_so(corpus, tmp_path):
    started = time.monotonic()
    result = tashih("train", corpus, "-o", tmp_path, *TINY, "--minutes=0.0001", "--precision=bf16")
    record = RunFolder(tmp_path).record
    assert (record["stopped_by"], record["precision"]) == ("budget", "bf16")
    assert 0.006 <= record["checks"][-1]["seconds"] < time.monotonic() - started
    assert "It will be refused" in result.stderr
    assert "train it longer" in result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--lm=auto"], "--lm needs --fusion"),
        (["--fusion=fan", "--lm=none"], "needs a language model"),
        (["--fusion=fan", "--preset=lstm"], "is for Transformers"),
        (["--fusion=fan", "--lm=./missing"], "no config.json"),
        (["--model=./missing"], "no config.json"),
        (["--model=any", "--set=width=32"], "keeps its sizes"),
        (["--set=depth=3"], "there are only"),
        (["--set=width=wide"], "a number from 8"),
        (["--set=width=30"], "multiple of heads"),
        (["--precision=fp16"], "needs a GPU"),
    ],
)
def test_options_that_cannot_work_are_refused_before_anything_is_written(
    options, cause, corpus, tmp_path, monkeypatch
):
    monkeypatch.setenv("TASHIH_DEVICE", "cpu")
    with pytest.raises(ModelError, match=cause):
        train(corpus, tmp_path / "model", *options)
    assert not (tmp_path / "model").exists()


def test_files_and_folders_that_cannot_be_used_are_refused(corpus, transformer, tmp_path):
    for name in "tr-en.tsv", "de-en.tsv":
        (tmp_path / name).write_text("source\ttarget\nev\thouse\n")
    with pytest.raises(InputError, match=r"de-en\.tsv is de-en, but"):
        train(corpus, tmp_path / "model", tmp_path / "de-en.tsv")
    with pytest.raises(ModelError, match="20 different sources, and there are 1"):
        train(tmp_path / "tr-en.tsv", tmp_path / "model")
    with pytest.raises(ModelError, match="is not empty"):
        train(corpus, tmp_path)
    with pytest.raises(ModelError, match="another preset and corpus"):
        train(corpus, transformer, tmp_path / "tr-en.tsv")
    with RunFolder(tmp_path / "busy").held(), pytest.raises(ModelError, match="another run is writing"):
        train(corpus, tmp_path / "busy", *TINY)

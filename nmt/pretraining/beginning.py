"""The vocabulary and the weights with which a run begins."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import torch
from torch import Tensor

from nmt.errors import ModelError
from nmt.lm.pretrained import load_pretrained
from nmt.lm.step import piece_embeddings
from nmt.models.checkpoint import Checkpoint
from nmt.models.families import FUSED, MARIAN, T5
from nmt.pretraining import marian
from nmt.pretraining.corpus import Corpus
from nmt.pretraining.learner import TABLE, Learner
from nmt.pretraining.plan import Plan
from nmt.pretraining.vocabulary import FILES, learn_vocabulary
from nmt.steps import baselines, fused
from nmt.steps.loading import read_config, read_weights
from nmt.subprocesses import cause_of

_Model = tuple[dict[str, Any], dict[str, Tensor]]


class Beginning(NamedTuple):
    files: dict[str, bytes]
    learner: Learner


def begin(corpus: Corpus, plan: Plan) -> Beginning:
    torch.manual_seed(0)
    if plan.model:
        folder = Checkpoint(plan.model).fetch()
        with blaming(f"cannot go on from {plan.model}"):
            config, weights = _learnable(read_config(folder)), read_weights(folder)
            files = {name: (folder / name).read_bytes() for name in FILES}
    else:
        files = learn_vocabulary(corpus.training, plan.pair, plan.preset.vocabulary)
        config, weights = _untrained(plan, len(json.loads(files["vocab.json"])))
    if plan.fusion:
        config, weights = _fused((config, weights), json.loads(files["vocab.json"]), plan)
    with blaming(f"cannot go on from {plan.model}"):
        return Beginning(files, Learner(config, weights))


def _untrained(plan: Plan, tokens: int) -> _Model:
    config = plan.preset.config(tokens)
    table = torch.randn(tokens, plan.preset.width) * plan.preset.width**-0.5
    if plan.preset.family == MARIAN:
        return config, marian.new_layers(config) | {TABLE: table}
    return config, dict(baselines.untrained(config, table).named_parameters()) | {TABLE: table}


def _learnable(config: dict[str, Any]) -> dict[str, Any]:
    tied = all(config.get(name, True) for name in ("share_encoder_decoder_embeddings", "tie_word_embeddings"))
    if config["model_type"] == T5 or not tied:
        raise ModelError("it is not from tashih train, nor a Marian model with one table of embeddings")
    return config | {"dtype": "float32"}


def _fused(model: _Model, ids: dict[str, int], plan: Plan) -> _Model:
    """At first it predicts what the Transformer alone does."""
    config, weights = model
    if config["model_type"] != MARIAN:
        raise ModelError(f"--fusion takes a plain Transformer, and this is a {config['model_type']} model")
    checkpoint = Checkpoint(str(plan.lm), "--lm")
    folder = checkpoint.fetch()
    with blaming(f"cannot use the language model {plan.lm}"):
        pieces = piece_embeddings(load_pretrained(folder), sorted(ids, key=ids.__getitem__), ids["<pad>"])
    fusion = {"gate": plan.fusion, "lm": plan.lm, "lm_fingerprint": checkpoint.fingerprint()}
    config = config | {"model_type": FUSED, "fusion": fusion | {"layers": plan.preset.fan_layers}}
    gate = fused.untrained_gate(config, pieces.shape[1])
    if isinstance(gate, fused.FanGate):
        # The FAN ends in a norm, which changes places with the decoder's last.
        last = f"model.decoder.layers.{config['decoder_layers'] - 1}.final_layer_norm"
        for part, neutral in gate.fan.norm.named_parameters():
            neutral.data, weights[f"{last}.{part}"] = weights[f"{last}.{part}"], neutral.data
    return config, weights | gate.state_dict(prefix=f"{fused.GATE}.") | {fused.PIECES: pieces}


@contextmanager
def blaming(what: str) -> Iterator[None]:
    try:
        yield
    # A damaged checkpoint fails in whichever library reads it.
    except Exception as error:
        raise ModelError(f"{what}: {cause_of(error)}") from error

"""Our step modules against transformers, on the same weights."""

from contextlib import closing

import numpy as np
import pytest
import safetensors.torch
import torch
from transformers import T5ForConditionalGeneration

from nmt.engine.decoder import Decoder
from nmt.engine.search import SearchSettings
from nmt.models.checkpoint import Checkpoint
from nmt.models.loading import Model
from nmt.steps.gpu import TorchNetwork
from nmt.steps.loading import load_steps

DEVICES = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]


def sentences(model, lengths):
    """Longer than T5's farthest relative position, and of unequal lengths, so that padding counts."""
    draw = np.random.default_rng(0)
    config = model.config
    sources = [[*draw.integers(3, 30000, n).tolist(), config.eos_token_id] for n, _ in lengths]
    targets = [[config.decoder_start_token_id, *draw.integers(3, 30000, n).tolist()] for _, n in lengths]
    return sources, targets


def expected(model, sources, targets):
    with torch.no_grad():
        logits = torch.cat(
            [
                model(torch.tensor([source]), decoder_input_ids=torch.tensor([target])).logits[0]
                for source, target in zip(sources, targets, strict=True)
            ]
        )
    logits[:, model.config.pad_token_id] = -torch.inf
    return logits.numpy()


def forced(network, sources, targets):
    return Decoder(network, sources).force(targets, predicting=np.arange(sum(map(len, targets))))


def best_log_probs(logits):
    return torch.from_numpy(logits).topk(16).values.log_softmax(1).numpy()


def assert_same_logits(folder, model, device="cpu"):
    network = TorchNetwork(*load_steps(folder), device)
    sources, targets = sentences(model, [(5, 9), (150, 140), (20, 3)])
    wanted = expected(model, sources, targets)
    output = forced(network, sources, targets)
    found = network.fetch(output.logits)[:, : wanted.shape[1]]
    allowed = np.isfinite(wanted)
    np.testing.assert_allclose(found[allowed], wanted[allowed], atol=2e-3)
    assert (found[~allowed] < -1e9).all()
    np.testing.assert_allclose(output.best_log_probs, best_log_probs(wanted), atol=2e-3)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("name", ["google-t5/t5-small", "google/flan-t5-small"])
def test_t5(name, device, tmp_path):
    folder = Checkpoint(name).fetch()
    model = T5ForConditionalGeneration.from_pretrained(folder).eval()
    assert_same_logits(folder, model, device)
    model.save_pretrained(tmp_path, max_shard_size="150MB")
    assert_same_logits(tmp_path, model, device)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"activation_function": "swish"},
        {"scale_embedding": False, "encoder_layers": 3, "encoder_attention_heads": 2},
        {"share_encoder_decoder_embeddings": False},
    ],
)
def test_marian(random_marian, changes, device):
    assert_same_logits(*random_marian(**changes), device)


def test_marian_in_half_precision_in_a_bin_file_with_an_untrained_output_layer(random_marian):
    folder, model = random_marian()
    weights = {name: values.half() for name, values in model.state_dict().items()}
    model.load_state_dict(
        {name: values.float() for name, values in weights.items() if "positions" not in name}, False
    )
    weights["lm_head.weight"] = torch.randn_like(weights["lm_head.weight"])
    (folder / "model.safetensors").unlink()
    torch.save(weights, folder / "pytorch_model.bin")
    assert_same_logits(folder, model)


@pytest.mark.parametrize("name", ["lm_head", "model.encoder.embed_tokens", "model.decoder.embed_tokens"])
def test_marian_with_its_tied_table_under_another_name(random_marian, name):
    folder, model = random_marian()
    weights = {
        key: values.clone()
        for key, values in safetensors.torch.load_file(folder / "model.safetensors").items()
    }
    weights[f"{name}.weight"] = weights.pop("model.shared.weight")
    safetensors.torch.save_file(weights, folder / "model.safetensors")
    assert_same_logits(folder, model)


def assert_within_rounding(device, model, sources, targets):
    wanted = expected(model, sources, targets)
    quick, thrifty = (forced(network, sources, targets) for network in (device.quick(), device.thrifty()))
    errors = quick.best_log_probs - np.take_along_axis(wanted, quick.best_tokens, 1)
    assert errors.std(1).mean() < 0.03 * wanted[np.isfinite(wanted)].std()
    assert (quick.best_tokens[:, :4] == wanted.argmax(1)[:, None]).any(1).all()
    np.testing.assert_array_equal(quick.best_tokens[:, 0], thrifty.best_tokens[:, 0])


@pytest.mark.parametrize("changes", [{"activation_function": "swish"}, {"d_model": 640, "init_std": 0.02}])
def test_compiled_marian_is_within_rounding(random_marian, tmp_path, changes):
    folder, model = random_marian(**changes)
    with closing(Model(str(folder), tmp_path, SearchSettings(), "cpu")) as compiled:
        assert_within_rounding(compiled.device, model, *sentences(model, [(5, 9), (40, 50)]))


def test_compiled_t5_is_within_rounding(t5, english_german):
    model = T5ForConditionalGeneration.from_pretrained(Checkpoint(t5.name).fetch()).eval()
    dialect = english_german.dialect
    source, target = "The results of the study are clear.", "Die Ergebnisse der Studie sind eindeutig."
    task = dialect.reading(dialect.source.encode(source).ids, dialect.target.encode(target).ids, ())
    assert_within_rounding(t5.device, model, [task.source], [task.forced])

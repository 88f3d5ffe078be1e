import copy

import pytest
import safetensors.torch
import torch
from transformers import T5ForConditionalGeneration

from nmt.models.checkpoint import Checkpoint
from nmt.models.tuned import ADAPTER_FILE, halve_change
from nmt.steps.adapter import attach, learned
from nmt.steps.loading import load_steps
from nmt.training.anchoring import Anchored
from nmt.training.batches import Sample
from nmt.training.forcing import Forcing
from nmt.training.recipe import Order, Recipe
from nmt.training.tuner import tune


def reference_losses(model, sample):
    source, target = torch.tensor([sample.source]), torch.tensor([sample.target])
    logits = model(input_ids=source, decoder_input_ids=target[:, :-1]).logits[0]
    return torch.nn.functional.cross_entropy(logits, target[0, 1:], reduction="none")


@torch.no_grad()
def test_a_batch_of_unlike_lengths_has_the_losses_that_transformers_gives_one_by_one(english_german):
    folder, dialect = Checkpoint("google-t5/t5-small").fetch(), english_german.dialect
    pairs = [
        ("Yes.", "Ja."),
        ("The results of the study are clear.", "Die Ergebnisse der Studie sind eindeutig."),
    ]
    tasks = [dialect.reading(*(side.ids for side in dialect.encode_pair(*pair)), ()) for pair in pairs]
    samples = [Sample(task.source, [*task.forced, dialect.end]) for task in tasks]
    model, forcing = T5ForConditionalGeneration.from_pretrained(folder).eval(), Forcing(*load_steps(folder))
    expected = [reference_losses(model, sample) for sample in samples]
    # A little lower, since the unlikeliest tokens are left out.
    torch.testing.assert_close(forcing.token_losses(samples), torch.cat(expected), atol=0.05, rtol=0)
    only_second = forcing([samples[0]._replace(weight=0), samples[1]._replace(weight=2)])
    assert only_second.item() == pytest.approx(
        2 * expected[1].sum().item() / len(torch.cat(expected)), abs=0.05
    )


@pytest.fixture(scope="module")
def marian(random_marian):
    return random_marian()[0]


def samples_ending_in(token):
    return [Sample([first, 0], [7, token, token + 1, 0]) for first in range(20, 40)]


def tuned(marian, path, samples, checks, start=None):
    recipe = Recipe(rank=4, rate=1e-2, epochs=2, batch_tokens=24)
    tune(Order(str(marian), start and str(start), str(path), "cpu", recipe, samples, checks))
    with safetensors.safe_open(path, "pt") as file:
        return Forcing(*load_steps(marian, path)), float(file.metadata()["strength"])


def test_tuning_lowers_the_loss_and_a_second_run_goes_on_from_the_first(marian, tmp_path):
    samples = samples_ending_in(100)
    first, strength = tuned(marian, tmp_path / "first.safetensors", samples, samples)
    second, _ = tuned(
        marian, tmp_path / "second.safetensors", samples, samples, start=tmp_path / "first.safetensors"
    )
    assert strength == 1
    assert Forcing(*load_steps(marian))(samples) > first(samples) > second(samples)


def test_a_change_that_harms_unseen_text_is_mostly_undone(marian, tmp_path):
    tuned(marian, tmp_path / "first.safetensors", samples_ending_in(100), [])
    _, strength = tuned(
        marian,
        tmp_path / "second.safetensors",
        samples_ending_in(200),
        samples_ending_in(100),
        tmp_path / "first.safetensors",
    )
    assert strength < 0.5


@torch.no_grad()
def test_a_stored_adapter_gives_what_was_trained_and_keeps_its_names(marian, tmp_path):
    steps = load_steps(marian)
    untouched = copy.deepcopy(steps)
    attached = attach(*steps, 4, {})
    samples = samples_ending_in(100)
    assert Forcing(*steps)(samples) == Forcing(*untouched)(samples)
    for layer in attached.values():
        layer.up.normal_(std=0.1)
    safetensors.torch.save_file(stored := learned(attached), tmp_path / "adapter.safetensors")
    merged = Forcing(*load_steps(marian, tmp_path / "adapter.safetensors"))
    assert abs(merged(samples) - Forcing(*steps)(samples)) < 1e-4
    assert abs(merged(samples) - Forcing(*untouched)(samples)) > 1e-3
    # Users have files with these.
    assert {
        "encoder.stack.layers.0.attention.inward.down",
        "encoder.keys_and_values.3.up",
        "decoder.stack.layers.1.cross_attention.outward.up",
        "decoder.stack.layers.1.feed_forward.inward.down",
    } < stored.keys()


@pytest.mark.parametrize(("goes_on", "up", "down"), [(False, 2, 6), (True, 3, 4)])
def test_a_change_is_halved_and_what_was_made_from_it_goes(tmp_path, goes_on, up, down):
    for name, values in ("start", (2.0, 2.0)), ("new", (4.0, 6.0)):
        (tmp_path / name / "compiled").mkdir(parents=True)
        factors = dict(zip(("a.up", "a.down"), (torch.tensor([value]) for value in values), strict=True))
        safetensors.torch.save_file(factors, tmp_path / name / ADAPTER_FILE)
    halve_change(tmp_path / "new", tmp_path / "start" if goes_on else None)
    assert safetensors.torch.load_file(tmp_path / "new" / ADAPTER_FILE) == {"a.up": up, "a.down": down}
    assert [file.name for file in (tmp_path / "new").iterdir()] == [ADAPTER_FILE]


def test_anchored_learning_is_moved_only_by_what_the_editor_changed(marian):
    steps = load_steps(marian)
    attach(*steps, 4, {})
    model = Anchored(*steps)
    with torch.no_grad():
        state = model.states([Sample([20, 0], [7, 0])])
        first_choice = int(model.output(state)[0].argmax())

    def pull(token):
        batch = [Sample([20, 0], [7, token])]
        model.anchor(batch)
        model.zero_grad()
        model(batch).backward()
        return sum(weight.grad.abs().sum() for weight in model.parameters() if weight.requires_grad)

    assert pull(first_choice) < 0.05 * pull(first_choice + 1)

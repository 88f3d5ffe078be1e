import numpy as np
import pytest
import torch

from nmt.errors import ModelError
from nmt.fusion.evidence import FEATURES, SLOTS, Evidence
from nmt.fusion.gates import GateSize, load_gate, new_gate, save_gate
from nmt.fusion.served_gate import SHIPPED, ServedGate
from nmt.fusion.settings import GATES
from nmt.fusion.training import Lessons, fit, loss


def toy_lessons(rows):
    """The right candidate is always the one that the memory favours, and the last slot is empty."""
    torch.manual_seed(0)
    features, answers = torch.zeros(rows, SLOTS, len(FEATURES)), torch.randint(5, (rows,))
    for name in "near_share", "context_share":
        features[torch.arange(rows), answers, FEATURES.index(name)] = 1
    features[..., FEATURES.index("best_similarity")] = 0.9
    log_probs = torch.randn(rows, SLOTS + 1)
    log_probs[:, SLOTS - 1] = -torch.inf
    return Lessons(features, log_probs.log_softmax(1), answers)


def test_an_untrained_fan_changes_nothing():
    features, log_probs, _ = toy_lessons(5)
    torch.testing.assert_close(new_gate(GateSize())(features, log_probs).exp(), log_probs.exp())


def test_the_fan_reads_cls_and_the_experts_lists_parted_by_sep():
    encoder, cls, sep = new_gate(GateSize()).encoder, SLOTS, SLOTS + 1
    assert encoder.order.tolist() == [cls, 0, 1, 2, 3, 4, sep, 8, sep, 5, 6, 7]
    assert encoder.segments.tolist() == [0] * 6 + [1] * 2 + [2] * 4


@pytest.mark.parametrize("kind", GATES)
def test_each_gate_learns_and_comes_back_from_its_file(kind, tmp_path):
    lessons, gate = toy_lessons(1024), new_gate(GateSize(kind, width=16, layers=1))
    before = loss(gate, lessons)
    fit(gate, lessons, epochs=20)
    assert loss(gate, lessons) < before - 0.02
    save_gate(gate, tmp_path / "gate")
    loaded = load_gate(tmp_path / "gate")
    assert loaded.size == gate.size
    torch.testing.assert_close(loss(loaded, lessons), loss(gate, lessons), atol=0.01, rtol=0)


@pytest.mark.parametrize("kind", GATES)
def test_a_shipped_gate_is_served_as_it_was_trained(kind, model_cache):
    features, log_probs, _ = toy_lessons(7)
    served = ServedGate(kind, model_cache)(Evidence(None, log_probs.numpy(), features.numpy()))
    trained = load_gate(SHIPPED / f"{kind}.safetensors")(features, log_probs).detach()
    np.testing.assert_allclose(np.exp(served), trained.exp()[:, :-1], atol=1e-4)


def test_what_is_not_a_gate_is_one_line(tmp_path):
    (tmp_path / "text").write_text("no weights")
    for name, cause in ("fun", "neither a file nor one of fan"), (str(tmp_path / "text"), "cannot use"):
        with pytest.raises(ModelError, match=cause):
            ServedGate(name, tmp_path)

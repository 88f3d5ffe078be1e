import numpy as np
import pytest
import torch
from accelerate import Accelerator
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForMaskedLM, BertTokenizer

from lang.codes import Pair
from nmt.engine.decoder import Decoder
from nmt.errors import ModelError
from nmt.lm.pretrained import load_pretrained
from nmt.pretraining.beginning import begin
from nmt.pretraining.corpus import Corpus, Text
from nmt.pretraining.plan import Plan
from nmt.steps.gpu import TorchNetwork
from nmt.steps.loading import build_steps
from nmt.training.batches import Sample
from nmt.training.loop import adam, train

WORDS = ["one", "two", "three", "four", "five", "six"]
CORPUS = Corpus([Text("bir iki", " ".join(WORDS))], [], [], 0)
SIZES = {"encoder_layers": "2", "decoder_layers": "2", "width": "16", "inner": "32", "heads": "2"}
BATCH = [Sample([5, 6, 7, 0], [2, 9, 10, 11, 12, 13, 0]), Sample([8, 0], [2, 14, 0])]
SYSTEMS = ["transformer", "lstm", "conv", "transformer ffn bert", "transformer fan bert", "small fan gpt2"]


@pytest.fixture(scope="module")
def language_model(tmp_path_factory):
    def make(family):
        folder, pieces = (
            tmp_path_factory.mktemp(family),
            ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *WORDS],
        )
        pieces += [f"{mark}{letter}" for mark in ("", "##") for letter in "efhinorstuvwx"]
        BertTokenizer({piece: i for i, piece in enumerate(pieces)}, bos_token="[CLS]").save_pretrained(folder)
        sizes = {"hidden_size": 18, "num_hidden_layers": 3, "num_attention_heads": 3, "intermediate_size": 8}
        config = AutoConfig.for_model(family, vocab_size=len(pieces), initializer_range=0.3, **sizes)
        torch.manual_seed(0)
        loader = AutoModelForCausalLM if family == "gpt2" else AutoModelForMaskedLM
        loader.from_config(config).save_pretrained(folder)
        return folder

    return make


@pytest.fixture(scope="module")
def trained(language_model):
    """A few steps, so that no gate still ignores its language model."""

    def make(system):
        preset, fusion, family = [*system.split(), None, None][:3]
        lm = family and str(language_model(family))
        learner = begin(CORPUS, Plan.of(Pair("tr", "en"), preset, SIZES, None, fusion, lm)).learner
        if family:
            # The corpus spells few of the tokens in BATCH.
            learner.decoder.lm.embeddings.normal_()
        train(Accelerator(cpu=True), learner, adam(learner), [(BATCH, 0.02)] * 3)
        return learner

    return make


@pytest.mark.parametrize("system", SYSTEMS)
@torch.no_grad()
def test_no_position_sees_a_later_token_or_another_sentence(system, trained):
    learner = torch.enable_grad()(trained)(system)
    (source, target, _), states = BATCH[0], learner.states(BATCH)
    for changed in range(1, len(target) - 1):
        other = learner.states([Sample(source, [*target[:changed], 20, 21, 22, 23, 0])])
        torch.testing.assert_close(other[:changed], states[:changed], atol=1e-4, rtol=0)
        assert not torch.allclose(other[changed], states[changed], atol=1e-2)


@pytest.mark.parametrize("system", SYSTEMS)
def test_beams_that_are_served_get_the_states_that_were_trained(system, trained):
    learner = trained(system)
    network = TorchNetwork(*build_steps(learner.config, learner.weights()), "cpu")
    decoder = Decoder(network, [sample.source for sample in BATCH])
    decoder.force([[2, 9], [2]])
    decoder.advance(np.array([[20, 10], [14, 0]]), np.array([[0, 0], [0, -1]]))
    served = decoder.advance(np.array([[11, 21], [15, 0]]), np.array([[1, 0], [0, -1]])).states
    beams = [(0, [2, 9, 10, 11, 0]), (0, [2, 9, 20, 21, 0]), (1, [2, 14, 15, 0])]
    expected = [learner.states([Sample(BATCH[sentence].source, target)])[-1] for sentence, target in beams]
    torch.testing.assert_close(served, torch.stack(expected), atol=1e-4, rtol=0)


@pytest.mark.parametrize("gate", ["ffn", "fan"])
def test_the_language_model_is_heard_but_stays_frozen(gate, trained):
    learner = trained(f"transformer {gate} bert")
    lm, published = learner.decoder.lm, load_pretrained(learner.config["fusion"]["lm"]).model.base_model
    torch.testing.assert_close(lm.body.state_dict(), published.state_dict(), atol=0, rtol=0)
    learner.train()(BATCH).backward()
    assert not any(module.training for module in lm.modules())
    for name, weight in learner.named_parameters():
        assert (weight.grad is None) == name.startswith("decoder.lm."), name

    heard = learner.eval().states(BATCH)
    lm.embeddings.normal_()
    assert not torch.allclose(learner.states(BATCH), heard, atol=1e-3)


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta", "gpt2"])
def test_the_language_model_reads_as_transformers_does_under_a_causal_mask(family, trained):
    learner = trained(f"small ffn {family}")
    lm, tokens, read = learner.decoder.lm, BATCH[0].target[:-1], []
    lm.register_forward_hook(lambda _module, _inputs, output: read.append(output[0]))
    learner.states(BATCH)
    mask = torch.full((len(tokens),) * 2, -1e30).triu(1)[None, None]
    published = load_pretrained(learner.config["fusion"]["lm"]).model.base_model
    expected = published(inputs_embeds=lm.embeddings[tokens][None], attention_mask=mask).last_hidden_state
    torch.testing.assert_close(read[0][: len(tokens)], expected[0], atol=1e-4, rtol=0)


def test_a_language_model_that_has_changed_is_refused(trained, language_model):
    learner = trained("small ffn bert")
    learner.config["fusion"]["lm"] = str(language_model("roberta"))
    with pytest.raises(ModelError, match="has changed"):
        build_steps(learner.config, learner.weights())


def test_the_loss_is_smoothed_by_a_tenth(trained):
    learner = trained("small")
    log_probs = (learner.states(BATCH) @ learner.table.T).log_softmax(1)
    expected = 0.9 * learner.token_losses(BATCH).mean() - 0.1 * log_probs.mean()
    torch.testing.assert_close(learner(BATCH), expected)

import json

import pytest
import torch
from transformers import AutoConfig, AutoModelForMaskedLM, AutoModelForPreTraining, RobertaTokenizer

_WORDS = "the patients were divided into two groups and compared with cafe"


@pytest.fixture(scope="session")
def tiny_checkpoint(tmp_path_factory):
    """Makes an untrained masked model. The BERT is laid out as SciBERT is: pre-training weights in a `.bin`
    file, and `vocab.txt` with no other word on the tokenizer."""

    def make(family="bert"):
        folder = tmp_path_factory.mktemp("dil-modeli-ışık")
        if family == "roberta":
            pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "Ġ", *sorted(set(_WORDS + ".,") - {" "})]
            merges = [("Ġ", letter) for letter in pieces[6:]]
            pieces += map("".join, merges)
            RobertaTokenizer({piece: i for i, piece in enumerate(pieces)}, merges).save_pretrained(folder)
        else:
            pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *_WORDS.split(), *"a.,[]", "mask", "##s"]
            pieces += ["ਘਰ", "##ੀ"]
            (folder / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
        sizes = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
        config = AutoConfig.for_model(
            family, vocab_size=len(pieces), max_position_embeddings=40, initializer_range=0.15, **sizes
        )
        torch.manual_seed(0)
        model = (AutoModelForPreTraining if family == "bert" else AutoModelForMaskedLM).from_config(config)
        # They start at zero, which would hide one that was left out.
        for name, values in model.state_dict().items():
            if "bias" in name:
                values.add_(0.3 * torch.randn_like(values))
        torch.save(model.state_dict(), folder / "pytorch_model.bin")
        (folder / "config.json").write_text(json.dumps(config.to_diff_dict()))
        return folder

    return make

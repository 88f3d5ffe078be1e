import pytest
import torch

from nmt.errors import ModelError
from nmt.lm.pretrained import load_pretrained


def test_a_translation_model_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "t5"}')
    with pytest.raises(ModelError, match="it is a t5 model"):
        load_pretrained(tmp_path)


def test_a_model_without_its_vocabulary_is_refused(tiny_checkpoint):
    folder = tiny_checkpoint()
    (folder / "vocab.txt").unlink()
    with pytest.raises(ModelError, match="no vocabulary"):
        load_pretrained(folder)


def test_an_encoder_without_its_output_layer_is_refused(tiny_checkpoint):
    file = tiny_checkpoint() / "pytorch_model.bin"
    torch.save({name: values for name, values in torch.load(file).items() if "cls." not in name}, file)
    with pytest.raises(ModelError, match="cannot predict words"):
        load_pretrained(file.parent)

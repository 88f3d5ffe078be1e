import json
import shutil

import pytest
import torch
from transformers import MarianConfig, MarianMTModel


@pytest.fixture(scope="session")
def marian_files(shared):
    return shared / "marian" / "tc-big-fr-en"


@pytest.fixture(scope="session")
def random_marian(marian_files, tmp_path_factory):
    """Makes a checkpoint with a real OPUS-MT configuration and vocabulary, but narrow and untrained."""

    def make(**changes):
        folder = tmp_path_factory.mktemp("marian")
        shutil.copytree(marian_files, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        folder.chmod(0o755)
        sizes = {"layers": 2, "attention_heads": 4, "ffn_dim": 96}
        settings = json.loads((folder / "config.json").read_text()) | {"d_model": 64, "init_std": 0.08}
        settings |= {
            f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()
        }
        torch.manual_seed(0)
        model = MarianMTModel(MarianConfig.from_dict(settings | changes)).float().eval()
        # They start at zero or one, which would hide a bias or a norm that was left out.
        for name, values in model.state_dict().items():
            if "bias" in name or "layer_norm" in name:
                values.add_(0.3 * torch.randn_like(values))
        model.save_pretrained(folder)
        return folder, model

    return make

"""Compiling a translation model."""

import json
import shutil
from pathlib import Path
from typing import Any

from nmt.engine.cpu import ENCODER_FILE, FEW_ROWS_FILE, MANY_ROWS_FILE
from nmt.models.cache import run_compiler
from nmt.models.compiled import SOURCE_SPLITTER, TARGET_SPLITTER, Manifest, marian_pieces
from nmt.models.families import COMPILED, T5


def compile_checkpoint(checkpoint: Path, folder: Path, device: str) -> None:
    print("reading the weights", flush=True)
    # Imported here so that the first stage is on show while torch loads.
    from nmt.steps.export import export_decoder, export_encoder
    from nmt.steps.loading import load_steps, read_config

    config = read_config(checkpoint)
    encoder, decoder = load_steps(checkpoint)
    write_vocabularies = _t5_vocabularies if config["model_type"] == T5 else _marian_vocabularies
    Manifest.of(config, decoder.shape, *write_vocabularies(checkpoint, folder)).write(folder)
    if device == "cpu" and config["model_type"] in COMPILED:
        print("compiling the encoder", flush=True)
        export_encoder(encoder, folder / ENCODER_FILE)
        print("compiling the decoder", flush=True)
        export_decoder(decoder, folder / FEW_ROWS_FILE, folder / MANY_ROWS_FILE)


def _marian_vocabularies(checkpoint: Path, folder: Path) -> tuple[list[str], list[str]]:
    for name in (SOURCE_SPLITTER, TARGET_SPLITTER):
        shutil.copyfile(checkpoint / name, folder / name)
    return marian_pieces(checkpoint)


def _t5_vocabularies(checkpoint: Path, folder: Path) -> tuple[list[str], list[str]]:
    from sentencepiece import sentencepiece_model_pb2

    model = sentencepiece_model_pb2.ModelProto()  # type: ignore[attr-defined]
    if (checkpoint / "spiece.model").exists():
        model.ParseFromString((checkpoint / "spiece.model").read_bytes())
    else:
        _rebuild_splitter(json.loads((checkpoint / "tokenizer.json").read_bytes()), model)
    for name in (SOURCE_SPLITTER, TARGET_SPLITTER):
        (folder / name).write_bytes(model.SerializeToString())
    pieces = [entry.piece for entry in model.pieces]
    return pieces, pieces


def _rebuild_splitter(tokenizer: dict[str, Any], model: Any) -> None:
    """transformers 5 saves a T5 without its SentencePiece file, but `tokenizer.json` has all that it held."""
    from sentencepiece import SentencePieceNormalizer

    kinds = model.SentencePiece
    special = {"<pad>": kinds.CONTROL, "</s>": kinds.CONTROL, "<unk>": kinds.UNKNOWN}
    for piece, score in tokenizer["model"]["vocab"]:
        if not piece.startswith("<extra_id_"):
            model.pieces.add(piece=piece, score=score, type=special.get(piece, kinds.NORMAL))
    normaliser = SentencePieceNormalizer(
        rule_name="nmt_nfkc", add_dummy_prefix=True, escape_whitespaces=True, remove_extra_whitespaces=True
    )
    model.normalizer_spec.ParseFromString(normaliser.serialized_normalizer_spec())


if __name__ == "__main__":
    run_compiler(compile_checkpoint)

"""Compiling a translation model."""

import json
import shutil
from pathlib import Path
from typing import Any

from nmt.engine.cpu import ENCODER_FILE, FEW_ROWS_FILE, MANY_ROWS_FILE
from nmt.engine.graphs import PROBE_FILE
from nmt.models.cache import run_compiler
from nmt.models.compiled import SOURCE_SPLITTER, TARGET_SPLITTER, Manifest


def compile_checkpoint(checkpoint: Path, folder: Path, device: str) -> None:
    print("reading the weights", flush=True)
    # Imported here so that the first stage is on show while torch loads.
    from nmt.steps.export import export_decoder, export_encoder, export_probe
    from nmt.steps.loading import load_steps, read_config

    config = read_config(checkpoint)
    encoder, decoder = load_steps(checkpoint)
    write_vocabularies = _marian_vocabularies if config["model_type"] == "marian" else _t5_vocabularies
    source_pieces, target_pieces = write_vocabularies(checkpoint, folder)
    Manifest(
        family=config["model_type"],
        shape=decoder.shape,
        start=config.get("decoder_start_token_id") or target_pieces.index("<pad>"),
        end=target_pieces.index("</s>"),
        max_length=min(512, config.get("max_position_embeddings", 512)),
        source_pieces=source_pieces,
        target_pieces=target_pieces,
    ).write(folder)
    if device == "cpu":
        print("compiling the encoder", flush=True)
        export_probe(folder / PROBE_FILE)
        export_encoder(encoder, folder / ENCODER_FILE)
        print("compiling the decoder", flush=True)
        export_decoder(decoder, folder / FEW_ROWS_FILE, folder / MANY_ROWS_FILE)


def _marian_vocabularies(checkpoint: Path, folder: Path) -> tuple[list[str], list[str]]:
    def pieces(file: Path) -> list[str]:
        by_id = {index: piece for piece, index in _read_json(file).items()}
        return [by_id.get(index, "") for index in range(max(by_id) + 1)]

    for name in (SOURCE_SPLITTER, TARGET_SPLITTER):
        shutil.copyfile(checkpoint / name, folder / name)
    shared, target = checkpoint / "vocab.json", checkpoint / "target_vocab.json"
    return pieces(shared), pieces(target if target.exists() else shared)


def _t5_vocabularies(checkpoint: Path, folder: Path) -> tuple[list[str], list[str]]:
    from sentencepiece import sentencepiece_model_pb2

    model = sentencepiece_model_pb2.ModelProto()  # type: ignore[attr-defined]
    if (checkpoint / "spiece.model").exists():
        model.ParseFromString((checkpoint / "spiece.model").read_bytes())
    else:
        _rebuild_splitter(_read_json(checkpoint / "tokenizer.json"), model)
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


def _read_json(file: Path) -> Any:
    return json.loads(file.read_bytes())


if __name__ == "__main__":
    run_compiler(compile_checkpoint)

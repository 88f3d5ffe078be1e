"""Compiling a language model."""

from pathlib import Path

from tokenizers import Tokenizer

from nmt.lm.compiled import BODY_FILE, OUTPUT_FILE, TOKENIZER_FILE, Manifest
from nmt.models.cache import run_compiler

_MAX_LENGTH = 512


def compile_language_model(checkpoint: Path, folder: Path, device: str) -> None:
    print("reading the weights", flush=True)
    # Imported here so that the first stage is on show while torch loads.
    from nmt.lm.export import export_body, export_output
    from nmt.lm.pretrained import load_pretrained

    model, tokenizer, masked = load_pretrained(checkpoint)
    splitter = tokenizer.backend_tokenizer
    splitter.no_truncation()
    splitter.no_padding()
    (folder / TOKENIZER_FILE).write_text(splitter.to_str(), encoding="utf-8")
    beginnings = _word_beginnings(splitter)
    Manifest(
        mask=tokenizer.mask_token_id if masked else None,
        opening=[tokenizer.cls_token_id if masked else tokenizer.bos_token_id],
        closing=[tokenizer.sep_token_id] if masked else [],
        # RoBERTa counts two positions that it cannot use.
        max_length=min(_MAX_LENGTH, model.config.max_position_embeddings - 2),
        beginnings=[text for text, _ in beginnings],
    ).write(folder)
    print("compiling the output layer", flush=True)
    export_output(model, [token for _, token in beginnings], folder / OUTPUT_FILE)
    print("compiling the layers", flush=True)
    export_body(model, folder / BODY_FILE)


def _word_beginnings(splitter: Tokenizer) -> list[tuple[str, int]]:
    """Vocabularies mark them in different ways, but all write them after a space."""
    tokens = range(splitter.get_vocab_size())
    before = splitter.encode("a", add_special_tokens=False).ids
    texts = splitter.decode_batch([[*before, token] for token in tokens])
    return sorted(
        (words[1], token)
        for token, words in zip(tokens, map(str.split, texts), strict=True)
        if len(words) == 2
    )


if __name__ == "__main__":
    run_compiler(compile_language_model)

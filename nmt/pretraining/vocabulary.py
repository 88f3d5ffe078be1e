"""One BPE vocabulary for both languages, in the files that a Marian tokenizer reads."""

import io
import json
import string
from collections.abc import Sequence
from itertools import chain

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from lang.codes import Pair
from nmt.errors import ModelError
from nmt.models.compiled import SOURCE_SPLITTER, TARGET_SPLITTER
from nmt.pretraining.corpus import Text

FILES = (SOURCE_SPLITTER, TARGET_SPLITTER, "vocab.json", "tokenizer_config.json")
_PAIRS_READ = 100_000


def learn_vocabulary(pairs: Sequence[Text], languages: Pair, size: int) -> dict[str, bytes]:
    """The files, by name. A small corpus gives fewer tokens than `size`."""
    splitter = io.BytesIO()
    try:
        SentencePieceTrainer.train(
            sentence_iterator=chain.from_iterable(pairs[:_PAIRS_READ]),
            model_writer=splitter,
            model_type="bpe",
            vocab_size=size - 1,
            hard_vocab_limit=False,
            character_coverage=0.9999,
            # Stand-ins and placeholders are written with these.
            required_chars=string.ascii_letters + string.digits + string.punctuation,
            split_digits=True,
            eos_id=0,
            unk_id=1,
            bos_id=-1,
            minloglevel=2,
        )
    except RuntimeError as error:
        raise ModelError(f"cannot learn a vocabulary of {size:,} tokens: {error}") from error
    learned = SentencePieceProcessor(model_proto=splitter.getvalue())
    pieces = [*learned.id_to_piece(list(range(len(learned)))), "<pad>"]
    tokenizer = {
        "tokenizer_class": "MarianTokenizer",
        "source_lang": languages.source,
        "target_lang": languages.target,
    }
    ids = {piece: index for index, piece in enumerate(pieces)}
    contents = [splitter.getvalue()] * 2 + [json.dumps(table).encode() for table in (ids, tokenizer)]
    return dict(zip(FILES, contents, strict=True))

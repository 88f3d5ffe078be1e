"""CTranslate2, int8, beam 4: the engine to beat."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import ctranslate2
import transformers

from nmt.engine.dialect import Dialect
from nmt.models.loading import usable_cores


class _Converter(ctranslate2.converters.TransformersConverter):
    """CTranslate2 starts a Marian decoder from zeros, as OPUS models do. One from `tashih train` has learned
    its start, which goes in the place of the end token's: the decoder never reads that."""

    def load_model(self, *arguments: object, **options: object) -> transformers.PreTrainedModel:
        self._model = super().load_model(*arguments, **options)
        return self._model

    def _load(self) -> ctranslate2.specs.TransformerSpec:
        spec, config = super()._load(), self._model.config
        if config.model_type == "marian":
            start = self._model.get_input_embeddings().weight[config.decoder_start_token_id].detach()
            table = spec.decoder.embeddings.weight.detach().clone()
            table[config.eos_token_id] = start
            spec.decoder.embeddings.weight, spec.decoder.start_from_zero_embedding = table, False
        return spec


def convert(checkpoint: Path, folder: Path) -> Path:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    _Converter(str(checkpoint)).convert(str(folder), None, "int8", force=True)
    return folder


@dataclass
class Peer:
    folder: Path
    dialect: Dialect
    workers: int = 1
    threads: int = 1
    batch: int = 1
    length: int | None = None
    """Of every output, for a model whose weights are random."""
    _engine: ctranslate2.Translator = field(init=False)

    def __post_init__(self) -> None:
        self._engine = ctranslate2.Translator(
            str(self.folder), compute_type="int8", inter_threads=self.workers, intra_threads=self.threads
        )

    def __call__(self, texts: Sequence[str]) -> list[str]:
        source = self.dialect.source
        ids = [[*self.dialect.instruction, *source.encode(text).ids, self.dialect.end] for text in texts]
        lengths = (
            {"min_decoding_length": self.length, "max_decoding_length": self.length} if self.length else {}
        )
        results = self._engine.translate_batch(
            [list(map(source.piece, row)) for row in ids], beam_size=4, max_batch_size=self.batch, **lengths
        )
        return ["".join(result.hypotheses[0]).replace("▁", " ").strip() for result in results]

    def __str__(self) -> str:
        return f"{self.workers} x {self.threads} threads, batches of {self.batch}"


System = Callable[[Sequence[str]], list[str]]


def one_at_a_time(system: System) -> System:
    return lambda texts: [system([text])[0] for text in texts]


def timed(system: System, texts: Sequence[str]) -> tuple[float, list[str]]:
    """On one core it is CPU time, which other programs disturb less."""
    clock = time.process_time if usable_cores() == 1 else time.perf_counter
    start = clock()
    outputs = system(texts)
    return clock() - start, outputs


def best_for_segments(make: Callable[..., Peer], sample: Sequence[str]) -> Peer:
    peers = (make(threads=threads) for threads in _thread_counts())
    return min(peers, key=lambda peer: _warm_time(one_at_a_time(peer), sample))


def best_for_files(make: Callable[..., Peer], sample: Sequence[str]) -> Peer:
    cores = _thread_counts()[-1]
    peers = (
        make(workers=cores // threads, threads=threads, batch=batch)
        for threads in _thread_counts()
        for batch in ((8, 16, 32, 64) if threads == 1 else (32,))
    )
    return min(peers, key=lambda peer: _warm_time(peer, sample))


def _thread_counts() -> list[int]:
    cores = usable_cores()
    return sorted({min(count, cores) for count in (1, 2, 4, cores)})


def _warm_time(system: System, sample: Sequence[str]) -> float:
    system(sample[:2])
    return timed(system, sample)[0]

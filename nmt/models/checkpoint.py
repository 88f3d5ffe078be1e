"""A model as it was published: in a folder, or on the Hugging Face hub."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nmt.errors import ModelError
from nmt.models.catalog import repository_and_revision
from nmt.progress import Progress

WEIGHT_FILES = ("model*.safetensors", "pytorch_model*.bin")
"""In order of preference. A large model has several of one kind."""
_SMALL_FILES = ("*.json", "*.spm", "*.model", "vocab.txt", "merges.txt")


@dataclass(frozen=True)
class Checkpoint:
    name: str
    """A folder, `NAME` or `NAME@REVISION`."""
    option: str = "--model"
    """How the user names it."""

    @property
    def _folder(self) -> Path | None:
        folder = Path(self.name).expanduser()
        if (folder / "config.json").is_file():
            return folder.resolve()
        if folder.exists() or folder.is_absolute() or self.name.startswith((".", "~")):
            raise ModelError(f"{self.name} is not a model folder: there is no config.json in it")
        return None

    @property
    def identity(self) -> str:
        return str(self._folder or "@".join(repository_and_revision(self.name)))

    @property
    def stamp(self) -> str:
        """Changes when a folder's model does. A hub model stays as it was first fetched."""
        folder = self._folder
        files = (
            sorted(file for kind in _SMALL_FILES + WEIGHT_FILES for file in folder.glob(kind))
            if folder
            else []
        )
        return " ".join(f"{file.name}:{file.stat().st_size}:{file.stat().st_mtime_ns}" for file in files)

    def fetch(self, progress: Progress = lambda stage, done, total: None) -> Path:
        return self._folder or self._download(progress)

    def sources(self, progress: Progress) -> Sequence[Path]:
        folder = self.fetch(progress)
        if not self._folder and any(map(_differs_from_hub, folder.iterdir())):
            return [self._download(progress, anew=True)]
        return [folder]

    def fingerprint(self) -> str:
        """The same wherever these weights are, and whatever they are called."""
        digests = []
        for file in weight_files(self.fetch()):
            with file.open("rb") as stream:
                digests.append(hashlib.file_digest(stream, "sha256").digest())
        return hashlib.sha256(b"".join(digests)).hexdigest()

    def _download(self, progress: Progress, anew: bool = False) -> Path:
        # Imported here because a warm start has no use for it.
        from huggingface_hub import snapshot_download

        from nmt.models.downloading import reporting_bar

        repository, revision = repository_and_revision(self.name)
        logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
        bar = reporting_bar(f"{self.name}, first use: downloading", progress)
        try:
            for weights in WEIGHT_FILES:
                wanted = [*_SMALL_FILES, weights]
                folder = Path(
                    snapshot_download(
                        repository,
                        revision=revision,
                        allow_patterns=wanted,
                        ignore_patterns="*/*",
                        tqdm_class=bar,
                        force_download=anew,
                    )
                )
                if any(folder.glob(weights)):
                    break
        # The hub client lets through the errors of the network, of its HTTP library and of the disk.
        except Exception as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
            raise ModelError(
                f"cannot fetch the model {self.name}: check the connection to huggingface.co and the name, "
                f"or copy the model into a folder and pass {self.option} FOLDER ({cause})"
            ) from error
        return folder


def _differs_from_hub(file: Path) -> bool:
    """The hub's client keeps a download under its digest, as Git or Git LFS makes it, and links to that."""
    digest = file.readlink().name if file.is_symlink() and file.is_file() else ""
    if len(digest) not in (40, 64):
        return False
    begun = hashlib.sha1(b"blob %d\0" % file.stat().st_size) if len(digest) == 40 else hashlib.sha256()
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: begun).hexdigest() != digest


def weight_files(checkpoint: Path) -> list[Path]:
    for pattern in WEIGHT_FILES:
        if files := sorted(checkpoint.glob(pattern)):
            return files
    raise ModelError("it has neither model.safetensors nor pytorch_model.bin")

"""Turning the hub client's progress bars into our own reports."""

from typing import Any

from tqdm import tqdm

from nmt.progress import Progress


def reporting_bar(stage: str, progress: Progress) -> Any:
    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": False})

        def display(self, *_: Any, **__: Any) -> bool:
            # The client also counts files, and the bytes on the wire.
            if self.unit == "B" and self.total and not self.desc.startswith("Downloading"):
                progress(stage, int(self.n), int(self.total))
            return False

        def close(self) -> None:
            self.disable = True

    return Bar

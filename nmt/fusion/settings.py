from dataclasses import dataclass

GATES = ("fan", "ffn", "knn")


@dataclass(frozen=True)
class FusionSettings:
    gate: str = "fan"
    """One of GATES, or a file of weights."""
    lm: str | None = None
    """A language model's name or folder, `auto` or `none`. It overrides a memory's own setting."""

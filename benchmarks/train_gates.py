"""Rebuilds the gates that ship, from openly licensed data alone."""

from contextlib import closing
from pathlib import Path

import torch

from benchmarks.data import arguments
from benchmarks.gate_lessons import PAIR, all_lessons
from nmt.engine.search import SearchSettings
from nmt.fusion.gates import GateSize, new_gate, save_gate
from nmt.fusion.served_gate import SHIPPED
from nmt.fusion.settings import GATES
from nmt.fusion.training import Lessons, fit
from server.models import COMMAND_BATCH_SCALE, Models
from server.settings import Settings


def collect(data: Path) -> Lessons:
    search = SearchSettings(batch_scale=COMMAND_BATCH_SCALE)
    with closing(Models(Settings.from_environment(), "google-t5/t5-small", search=search)) as models:
        fusion, lm = models.fusion(PAIR), models.language_model(PAIR, "auto")
        collected = []
        for name, lessons in all_lessons(data, fusion, lm):
            collected.append(lessons)
            print(f"{name}: {len(lessons.answers)} tokens", flush=True)
        return Lessons.joined(collected)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--output", type=Path, default=SHIPPED, help="the folder for the weights")
    parser.add_argument("--gates", nargs="+", choices=GATES, default=GATES)
    parser.add_argument("--epochs", type=int, default=6)
    for name in "width", "layers", "heads":
        parser.add_argument(f"--{name}", type=int, default=getattr(GateSize, name))
    options = parser.parse_args()
    lessons = collect(options.data)
    for kind in options.gates:
        torch.manual_seed(0)
        gate = new_gate(GateSize(kind, options.width, options.layers, options.heads))
        fit(
            gate,
            lessons,
            options.epochs,
            lambda epoch, loss, kind=kind: print(f"{kind}, epoch {epoch}: {loss:.4f}", flush=True),
        )
        save_gate(gate, options.output / f"{kind}.safetensors")


if __name__ == "__main__":
    main()

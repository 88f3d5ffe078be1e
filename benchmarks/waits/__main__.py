"""Times every command, endpoint and page on small, usual and ten times the usual input.

Run with `python -m benchmarks.waits DATA [--only JOURNEY...] [--sizes small usual large]`, on Linux.
A command's figures are of its whole process; a request's CPU time and memory are the server's.
"""

import os
import shutil
import statistics
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import arguments
from benchmarks.serving import MODEL, Cost
from benchmarks.waits import commands
from benchmarks.waits.client import Client, untimed_routes
from benchmarks.waits.inputs import SIZES, furnish, write_inputs
from benchmarks.waits.requests import JOURNEYS, Request, journeys
from server.settings import Settings
from server.tokens import owner_token

_READINGS = 3
"""Of a request that changes nothing. The first compiles its page's template."""
_NOISE_SHARE, _NOISE_SECONDS, _STEEPEST = 0.15, 0.01, 20


def timed(
    data: Path, size_name: str, only: Collection[str], failures: list[str]
) -> Iterator[tuple[str, Cost]]:
    """In the current folder."""
    size, home = SIZES[size_name], Path("home").resolve()
    texts = write_inputs(data, size)
    environment = {name: value for name, value in os.environ.items() if name != "TASHIH_DATABASE_URL"}
    environment |= {"TASHIH_HOME": str(home), "TASHIH_MODEL": MODEL[-1]}
    # An installed package has its bytecode.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    for line in commands.SETTING_UP:
        yield line, commands.cost_of(line, size, environment)
    furnish(Settings(home, home, None), size)
    token = owner_token(home)
    home.rename("furnished")
    for name, steps in (commands.JOURNEYS | journeys(size, texts)).items():
        if name not in only or (name in commands.SMALL_ONLY and size_name != "small"):
            continue
        print(f"{size_name}: {name}", file=sys.stderr)
        shutil.copytree("furnished", home)
        try:
            if name in commands.JOURNEYS:
                yield from ((line, commands.cost_of(line, size, environment)) for line in steps)
            else:
                yield from _served(steps, environment, token)
        except RuntimeError as error:
            failures.append(f"Failed at the {size_name} size, with the rest of {name}: {error}")
        shutil.rmtree(home)


def _served(requests: list[Request], environment: dict[str, str], token: str) -> Iterator[tuple[str, Cost]]:
    with commands.started(commands.SERVE, environment) as (server, first_line, cost):
        yield "serve", cost
        client = Client(server, first_line, token)
        for request in requests:
            for _ in range(_READINGS if request.line.startswith("GET") else 1):
                yield ", ".join(filter(None, (request.line, request.note))), client.cost_of(request)


def grows_too_fast(small: float, usual: float, large: float) -> bool:
    """Whether ten times the input takes over twenty times the work. The small one's time is overhead."""
    work = max(usual - small, 0) + _NOISE_SHARE * usual + _NOISE_SECONDS
    return large - small > _STEEPEST * work


def report(costs: Mapping[str, Mapping[str, Cost]], sizes: Collection[str]) -> Iterator[str]:
    yield f"{'Wall / CPU time in ms':<56}" + "".join(f"{size:>19}" for size in sizes) + "   Peak"
    steep = []
    for name, by_size in costs.items():
        cells = (
            f"{1000 * c.seconds:.0f} / {1000 * c.cpu_seconds:.0f}" if (c := by_size.get(s)) else ""
            for s in sizes
        )
        peak = max(cost.megabytes for cost in by_size.values())
        yield f"{name[:55]:<56}{''.join(f'{cell:>19}' for cell in cells)}{peak:5.0f} MB"
        if len(by_size) == len(SIZES) and grows_too_fast(*(by_size[size].cpu_seconds for size in SIZES)):
            steep.append(name)
    if len(sizes) == len(SIZES):
        yield f"\nGrows faster than its input: {'; '.join(steep) or 'nothing'}"


def main() -> None:
    parser, names = arguments(__doc__), [*commands.JOURNEYS, *JOURNEYS]
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    options = parser.parse_args()
    data, found = options.data.resolve(), defaultdict(lambda: defaultdict(list))
    failures = [f"Not timed: {name}" for name in (*commands.untimed_commands(), *untimed_routes())]
    for size in options.sizes:
        with TemporaryDirectory() as folder, chdir(folder):
            for name, cost in timed(data, size, options.only, failures):
                found[name][size].append(cost)
    medians = {
        name: {size: Cost(*map(statistics.median, zip(*runs, strict=True))) for size, runs in sizes.items()}
        for name, sizes in found.items()
    }
    print(*report(medians, options.sizes), sep="\n")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()

"""Running the decoder over given translations, to see what it would have said at each token."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nmt.engine.decoder import Decoder
from nmt.engine.network import Floats, Network
from nmt.engine.search import Predictions, Task


class Reading(NamedTuple):
    predictions: Predictions
    """A row for each forced token."""
    attention: Floats
    """[the task's heads, forced tokens, X]"""


def read(
    network: Network, tasks: Sequence[Task], pause: Callable[[], object]
) -> Iterator[tuple[int, Reading]]:
    targets = [task.forced for task in tasks]
    decoder = Decoder(network, [task.source for task in tasks], pause)
    output = decoder.force(targets, predicting=np.arange(sum(map(len, targets))))
    states, end = network.fetch(output.states), 0
    for index, task in enumerate(tasks):
        start, end = end, end + len(task.forced)
        beginnings = [task.forced[:length] for length in range(1, end - start + 1)]
        ranked = output.best_log_probs[start:end], output.best_tokens[start:end]
        attention = output.attention[index, list(task.heads), : end - start]
        yield index, Reading(Predictions(beginnings, states[start:end], *ranked), attention)

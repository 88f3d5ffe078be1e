"""How lengthy work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], object]
"""Called with what is being done, how much is done, and how much there is."""

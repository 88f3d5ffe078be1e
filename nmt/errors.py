class ModelError(Exception):
    """A model that cannot be fetched, compiled or trusted. The message is one line that says what to do."""


class EngineBusy(Exception):
    """The queue is full; the same request may succeed shortly."""

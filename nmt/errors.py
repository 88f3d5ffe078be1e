class ModelError(Exception):
    """A model that cannot be fetched, compiled or trusted. The message is one line that says what to do."""


class EngineBusy(Exception):
    """The same request may succeed shortly."""

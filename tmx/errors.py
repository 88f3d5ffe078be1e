class InputError(Exception):
    """Input that cannot be used. The message is one line that names the file, the place and the cause."""


class NotFound(InputError):
    """A memory, import or segment that does not exist."""


class Conflict(InputError):
    """A request that contradicts what is already stored."""


class StorageError(Exception):
    """The database could not be read or written (a full disk, a lock held too long). Nothing was changed."""

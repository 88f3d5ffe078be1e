"""What the pages of a memory share: naming it in an address, and receiving and sending files."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from flask import Response, request, url_for

from lang.codes import Pair
from server.http.access import memory_for
from server.http.limits import MAX_LABEL_CHARACTERS, MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES
from server.http.services import services
from server.usecases.uploads import Upload, on_disk
from tmx.errors import InputError
from tmx.store.accounts.rights import Right
from tmx.store.browsing import LAST_ID
from tmx.store.database import chunks
from tmx.store.memories import Memory

ID = f"int(max={LAST_ID})"
"""The converter for an id in an address."""

_MEDIA_TYPES = {".csv": "text/csv", ".tsv": "text/tab-separated-values"}


def requested_memory(right: Right) -> Memory:
    return memory_for(Pair.parse(request.args.get("pair", "")), request.args.get("memory") or None, right)


def named_memory() -> Memory | None:
    """For a page that can also do without one."""
    return requested_memory(Right.READ) if request.args.get("pair") or request.args.get("memory") else None


def memory_url(endpoint: str, memory: Memory, **more: Any) -> str:
    return url_for(endpoint, pair=str(memory.pair), memory=memory.name, **more)


def requested_phrase() -> str:
    return request.args.get("q", "")[:MAX_LABEL_CHARACTERS].strip()


def requested_ending(endings: tuple[str, ...]) -> str:
    if (ending := f".{request.args.get('format', endings[0][1:])}") not in endings:
        raise InputError(f"the format is one of {', '.join(ending[1:] for ending in endings)}")
    return ending


def uploaded_files() -> tuple[list[str], AbstractContextManager[list[Path]]]:
    """The form's files: their names, and a block in which they are on disk."""
    request.max_content_length = MAX_UPLOAD_BYTES
    uploads = [
        Upload(name, file.stream, packed=name.lower().endswith(".gz"))
        for file in request.files.getlist("files")
        if (name := file.filename)
    ]
    if not uploads:
        raise InputError("Choose a file first.")
    return [one.shown_name for one in uploads], on_disk(services().workspace, uploads, MAX_UNPACKED_BYTES)


def download(pieces: Iterator[bytes], memory: Memory, ending: str) -> Response:
    name = re.sub(r"[^\w-]+", "_", memory.name) + f".{memory.pair}{ending}"
    plain = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    disposition = f"attachment; filename={plain}; filename*=UTF-8''{quote(name)}"
    media_type = _MEDIA_TYPES.get(Path(name).suffix, "application/xml")
    blocks = map(b"".join, chunks(pieces))  # The server would send each row as a packet of its own.
    return Response(blocks, mimetype=media_type, headers={"Content-Disposition": disposition})

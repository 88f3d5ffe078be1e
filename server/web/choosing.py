"""The memory that a page's address names."""

from flask import request

from lang.codes import Pair
from server.http.access import memory_for
from tmx.errors import InputError
from tmx.store.memories import Memory
from tmx.store.rights import Right


def named_memory() -> Memory | None:
    pair, name = request.args.get("pair"), request.args.get("memory") or None
    if name and not pair:
        raise InputError("give the memory's pair too, as in pair=tr-en")
    return memory_for(Pair.parse(pair), name, Right.READ) if pair else None

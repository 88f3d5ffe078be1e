"""For pages whose address may name a memory, but need not."""

from flask import request

from server.web.memory_requests import requested_memory
from tmx.store.memories import Memory
from tmx.store.rights import Right


def named_memory() -> Memory | None:
    return requested_memory(Right.READ) if request.args.get("pair") or request.args.get("memory") else None

"""Running the app on waitress."""

import json
import socket
from collections.abc import Mapping

import waitress
from flask import Flask
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer
from waitress.task import ErrorTask

from server.admission import MOST_AT_ONCE
from server.http.limits import MAX_BODY_BYTES, MAX_UPLOAD_BYTES

THREADS = max(MOST_AT_ONCE.values()) + 32
"""A request holds its thread while it waits for the engine. The rest are for post-edits and all else."""
CONNECTIONS = 400
"""Below the 512 sockets that select() can watch on Windows."""
PROXY = "TRUSTED_PROXY"
"""The key in an app's configuration for the address of the proxy that stands before it."""
_FORWARDED = "x-forwarded-for x-forwarded-proto"


def listen(host: str, port: int, options: str = "--port or --host") -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        unknown = isinstance(error, socket.gaierror | UnicodeError)
        cause = "no such host" if unknown else str(error.args[-1]).partition(" (while")[0]
        raise OSError(f"cannot listen on {host} port {port}: {cause}; choose another {options}") from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def local_address_of(listener: socket.socket) -> str:
    """Where a program on this machine reaches it."""
    return address_of(listener).replace("//0.0.0.0:", "//127.0.0.1:").replace("[::]", "[::1]")


def serve_until_interrupted(sites: Mapping[socket.socket, Flask]) -> None:
    """On KeyboardInterrupt waitress gives the requests in progress five seconds, and returns."""
    # Servers that share their map of connections are all run by the loop of any.
    connections: dict[int, object] = {}
    first, *others = [_server(app, listener, connections) for listener, app in sites.items()]
    first.run()
    for server in others:
        server.task_dispatcher.shutdown()


def _server(app: Flask, listener: socket.socket, connections: dict[int, object]) -> BaseWSGIServer:
    # Only the proxy is believed about who asks, and whether over TLS.
    proxy = app.config.get(PROXY)
    trust = {"trusted_proxy": proxy, "trusted_proxy_headers": _FORWARDED} if proxy else {}
    server = waitress.create_server(
        app,
        connections,
        sockets=[listener],
        threads=THREADS,
        connection_limit=CONNECTIONS,
        # waitress hangs up at this size, which a client still sending sees as a broken pipe.
        # The margin lets a body that is merely too large reach the app and get its answer.
        max_request_body_size=MAX_UPLOAD_BYTES + MAX_BODY_BYTES,
        ident="tashih",
        **trust,
    )
    server.channel_class = _Channel
    return server


class _JsonErrorTask(ErrorTask):
    """Gives the requests that waitress itself refuses the API's shape of error."""

    def execute(self) -> None:
        error = self.request.error
        body = json.dumps({"message": error.reason, "detail": {}}).encode()
        self.status = f"{error.code} {error.reason}"
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class _Channel(HTTPChannel):
    error_task_class = _JsonErrorTask

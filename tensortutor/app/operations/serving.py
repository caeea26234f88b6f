"""Runs the web server."""

import gc
import resource
import socket
from contextlib import suppress
from math import ceil

import uvicorn
from fastapi import FastAPI

from tensortutor.app.accounts.administration import first_admin_link
from tensortutor.app.errors import Conflict
from tensortutor.app.logs import configure_logging
from tensortutor.app.queue.settings import QueueSettings
from tensortutor.app.server import create_app
from tensortutor.app.settings import Settings
from tensortutor.app.site import Site


def serve(settings: Settings, host: str, port: int) -> bool:
    """Until SIGINT or SIGTERM. Returns whether the server had started."""
    # A class that waits for its grades holds more sockets than the usual 1,024.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with _listen(host, port) as listener:
        configure_logging(settings)
        origin = settings.public_url or _local_origin(listener)
        server = _Server(create_app(settings), origin)
        # Uvicorn raises the signal again once it has shut down.
        with suppress(KeyboardInterrupt):
            server.run([listener])
    return server.started


class _Server(uvicorn.Server):
    def __init__(self, app: FastAPI, origin: str) -> None:
        self.app, self.origin = app, origin
        self.site: Site = app.state.site
        config = uvicorn.Config(
            app,
            lifespan="on",
            log_config=None,
            # Addresses carry one-time links, so our own log names routes instead.
            access_log=False,
            server_header=False,
            forwarded_allow_ips=self.site.settings.trusted_proxies,
            timeout_graceful_shutdown=ceil(self.site.section(QueueSettings).shutdown_seconds),
            # Longer than a proxy keeps a connection idle, so that it never reuses a closed one.
            timeout_keep_alive=75,
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        with self.site.sessions.begin() as session:
            link = first_admin_link(session, self.origin)
        await super().startup(sockets)
        if not self.started:
            return
        # What start-up made lives for good, so collections need not walk it.
        gc.freeze()
        if link:
            print(f"\nOpen this link to sign in as the admin. It works once:\n\n  {link.url}\n")
        print(f"TensorTutor is serving at {self.origin}. Ctrl+C stops it.", flush=True)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.app.state.desk.dismiss_waiters()
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise Conflict(f"Cannot listen: {error.strerror}. Try another --host or --port.") from None


def _local_origin(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

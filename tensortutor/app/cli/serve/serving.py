"""Runs the web server."""

import gc
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from math import ceil

import uvicorn
from fastapi import FastAPI

from tensortutor.app.cli.serve.listening import local_origin
from tensortutor.app.core.logs import configure_logging
from tensortutor.app.core.settings import Settings
from tensortutor.app.core.site import Site
from tensortutor.app.sign_in.administration import first_admin_link
from tensortutor.app.submissions.queue.settings import QueueSettings
from tensortutor.app.web.server import create_app
from tensortutor.grader.supervisor.service import Grader


def serve(
    settings: Settings, listener: socket.socket, wait_for_grader: Callable[[], Grader | None]
) -> bool:
    """Until SIGINT or SIGTERM. Returns whether the server had started."""
    configure_logging(settings)
    app = create_app(settings)
    app.state.grader = wait_for_grader()
    server = _Server(app, settings.public_url or local_origin(listener))
    # Uvicorn raises the signal again once it has shut down. Either one then ends us in order.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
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
        # One page of a gradebook makes more objects than the default allows between collections.
        gc.set_threshold(20_000)
        # Beside a thread that computes, a request waits this long after each of its queries.
        sys.setswitchinterval(0.001)
        if link:
            print(f"\nOpen this link to sign in as the admin. It works once:\n\n  {link.url}\n")
        print(f"TensorTutor is serving at {self.origin}. Ctrl+C stops it.", flush=True)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.app.state.queue.dismiss_waiters()
        await super().shutdown(sockets)

"""Where a token comes from. It is never an argument, so it is never in a cell."""

import getpass
import importlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from .server import Trouble, origin_of


def setting(name: str) -> str:
    """An environment variable or, in Colab, a secret of that name."""
    if value := os.environ.get(name):
        return value.strip()
    try:
        return str(importlib.import_module("google.colab.userdata").get(name)).strip()
    except Exception:
        # Not Colab, no such secret, or one that this notebook may not read.
        return ""


def known(origin: str) -> Iterator[str]:
    """Only tokens that were given for this server: a stranger's notebook may name any other."""
    server = setting("TENSORTUTOR_SERVER")
    if server and origin_of(server) == origin and (token := setting("TENSORTUTOR_TOKEN")):
        yield token
    with suppress(OSError):
        yield _file_for(origin).read_text()


def ask(origin: str) -> str:
    try:
        return getpass.getpass(f"Paste a token from {origin}/account/tokens: ").strip()
    except (EOFError, NotImplementedError):
        raise Trouble(
            f"There is no valid token for {origin}, and this kernel cannot ask for one. "
            "Set TENSORTUTOR_SERVER and TENSORTUTOR_TOKEN."
        ) from None


def save(origin: str, token: str) -> None:
    """With a home folder that cannot be written, the next kernel just asks again."""
    file = _file_for(origin)
    with suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
        file.write_text(token)


def delete(origin: str) -> None:
    _file_for(origin).unlink(missing_ok=True)


def _file_for(origin: str) -> Path:
    return Path.home() / ".config" / "tensortutor" / f"{quote(origin, safe='')}.token"

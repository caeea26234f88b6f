"""Settings, read from TENSORTUTOR_* variables, and the data folder that they name."""

import hmac
import os
import secrets
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, HttpUrl, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Section(BaseSettings):
    """A group of settings. A feature declares its own in `<feature>/settings.py`."""

    model_config = SettingsConfigDict(env_prefix="TENSORTUTOR_", env_ignore_empty=True)


def _origin(text: str) -> str:
    url = HttpUrl(text)
    if url.path != "/" or url.query or url.fragment or url.username:
        raise ValueError("give a scheme and host with no path, such as https://tutor.example.edu")
    return str(url).rstrip("/")


class Settings(Section):
    data: Path = Path("data")
    database_url: str | None = None
    broker_url: str | None = None
    public_url: Annotated[str, AfterValidator(_origin)] | None = None
    secret_key: SecretStr | None = Field(None, min_length=32)
    log_format: Literal["text", "json"] = "text"

    def data_folder(self) -> Path:
        """The data folder, created if need be, and closed to everyone but its owner."""
        self.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self.data.stat().st_mode & 0o077:
            self.data.chmod(0o700)
        return self.data.resolve()

    @cached_property
    def secret(self) -> bytes:
        """The server's own key, generated on first start unless it is set."""
        if self.secret_key:
            return self.secret_key.get_secret_value().encode()
        path = self.data_folder() / "secret.key"
        if not path.exists():
            _write_once(path, secrets.token_urlsafe(48).encode())
        return path.read_bytes()

    def key_for(self, purpose: str) -> bytes:
        """A 32-byte key that is good for one purpose only, derived from the server's own."""
        return hmac.digest(self.secret, purpose.encode(), "sha256")


def _write_once(path: Path, content: bytes) -> None:
    """Of several processes that start together one wins, and none sees half a file."""
    with NamedTemporaryFile(dir=path.parent, buffering=0) as draft:
        draft.write(content)
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return

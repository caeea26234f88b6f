"""Argon2id password hashes."""

import secrets
import threading
import unicodedata
from functools import cache

from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher

from tensortutor.app.errors import Invalid

SHORTEST, LONGEST = 10, 256

# OWASP's parameters: light enough for a whole class to sign in at once.
_hasher = PasswordHash([Argon2Hasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)])
# Bounds the memory and the cores that a burst of sign-ins can take.
_turns = threading.Semaphore(2)


def hash_password(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise Invalid(f"A password has {SHORTEST} to {LONGEST} characters.")
    with _turns:
        return _hasher.hash(_normal(password))


def matches(password: str, stored: str | None) -> bool:
    """Takes as long with no stored hash, so that timing does not tell which accounts exist."""
    against = stored or _decoy()
    with _turns:
        return _hasher.verify(_normal(password), against)


def _normal(password: str) -> str:
    # Keyboards differ in how they spell an accented letter.
    return unicodedata.normalize("NFKC", password)


@cache
def _decoy() -> str:
    return hash_password(secrets.token_urlsafe())

"""How a course names its people and tells them apart."""

import re
import unicodedata
from typing import NamedTuple

LONGEST_DETAIL = 254
EMAIL = re.compile(r"""[^\s@<>,;:"()]+@[^\s@<>,;:"().]+(?:\.[^\s@<>,;:"().]+)+""")

_SUFFIX = re.compile(r"(jr|sr|ii|iii|iv)\.?", re.IGNORECASE)


class Name(NamedTuple):
    first: str
    last: str

    @property
    def full(self) -> str:
        return f"{self.first} {self.last}".strip()

    @property
    def sortable(self) -> str:
        return ", ".join(filter(None, (self.last, self.first)))


def split_name(text: str) -> Name:
    """From "Last, First", or from "First Last", where the last word is the best guess."""
    last, comma, first = (part.strip() for part in text.partition(","))
    if comma and not _SUFFIX.fullmatch(first):
        return Name(first, last)
    first = last.rpartition(" ")[0]
    return Name(first, text.strip().removeprefix(first).strip())


def search_form(text: str) -> str:
    """Without case or accents, so that every database sorts and finds names alike."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))

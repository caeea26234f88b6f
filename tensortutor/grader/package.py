"""A problem as plain text files. Nothing here runs them."""

import hashlib
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from tensortutor.grader import limits
from tensortutor.grader.errors import ProblemFault

BUILT_IN_ROOT = Path(__file__).parent.parent
SLUG = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
LONGEST_SLUG = 64

# Each file, and the half of a course repository that holds it.
FOLDER_OF = {
    "statement.md": "problems",
    "problem.py": "problems",
    "starter.py": "problems",
    "probe.py": "problems",
    "reference.py": "reference",
    "solution.py": "reference",
}
REQUIRED_FILES = {
    "code": ("problem.py", "starter.py", "reference.py", "solution.py"),
    "worksheet": ("problem.py", "reference.py"),
}

_FRONT_MATTER = re.compile(r"\s*\+\+\+[ \t]*\n(.*?)\n\+\+\+[ \t]*(?:\n|$)", re.DOTALL)
_HINT_HEADING = re.compile(r"^## +Hint(?: +\d+)?[ \t]*$", re.MULTILINE | re.IGNORECASE)


class About(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The TOML between the `+++` lines that open statement.md."""

    title: str
    kind: Literal["code", "worksheet"] = "code"
    track: str = "other"
    position: int = 0
    difficulty: Literal["easy", "medium", "hard"] = "medium"
    topics: tuple[str, ...] = ()


@dataclass(frozen=True)
class ProblemPackage:
    """One immutable version of a problem. `digest` identifies it."""

    slug: str
    files: Mapping[str, str]
    digest: str
    about: About
    statement: str
    hints: tuple[str, ...]

    @classmethod
    def from_files(cls, slug: str, files: Mapping[str, str]) -> "ProblemPackage":
        """Check and wrap texts keyed by file name. Raises ProblemFault."""
        check_slug(slug)
        texts = {name: text.replace("\r\n", "\n") for name, text in sorted(files.items())}
        if unknown := texts.keys() - FOLDER_OF.keys():
            known = ", ".join(FOLDER_OF)
            raise ProblemFault(f"A problem holds only these files: {known}.", min(unknown))
        encoded = msgspec.msgpack.encode([slug, texts])
        if len(encoded) > limits.PROBLEM_BYTES:
            raise ProblemFault(f"A problem may take {limits.PROBLEM_BYTES // 2**20} MiB at most.")
        about, body = _split_front_matter(texts.get("statement.md", ""))
        for name in REQUIRED_FILES[about.kind]:
            if name not in texts:
                raise ProblemFault(f"{FOLDER_OF[name]}/{slug}/{name} is missing.", name)
        statement, *hints = (part.strip() for part in _HINT_HEADING.split(body))
        digest = hashlib.sha256(encoded).hexdigest()
        return cls(slug, texts, digest, about, statement, tuple(hints))

    @classmethod
    def read(cls, root: Path, slug: str) -> "ProblemPackage":
        """Read `slug` from a folder that holds problems/ and reference/. Raises ProblemFault."""
        check_slug(slug)
        files = {}
        for name, folder in FOLDER_OF.items():
            path = root / folder / slug / name
            if path.is_file():
                try:
                    files[name] = path.read_text(encoding="utf-8-sig")
                except (OSError, UnicodeDecodeError) as error:
                    raise ProblemFault(f"Cannot be read as UTF-8 text: {error}", name) from error
        return cls.from_files(slug, files)


def check_slug(slug: str) -> None:
    if not SLUG.fullmatch(slug) or len(slug) > LONGEST_SLUG:
        raise ProblemFault(
            f"A slug is up to {LONGEST_SLUG} lower-case letters, digits and hyphens, "
            "such as max-pool."
        )


def slugs_in(root: Path) -> Iterator[str]:
    return (path.parent.name for path in sorted(root.glob("problems/*/problem.py")))


def read_all(root: Path = BUILT_IN_ROOT) -> tuple[list[ProblemPackage], dict[str, ProblemFault]]:
    """The problems that can be read, in teaching order, and the fault of each that cannot."""
    packages, broken = [], {}
    for slug in slugs_in(root):
        try:
            packages.append(ProblemPackage.read(root, slug))
        except ProblemFault as fault:
            broken[slug] = fault
    packages.sort(key=lambda package: (package.about.track, package.about.position))
    return packages, broken


def _split_front_matter(text: str) -> tuple[About, str]:
    match = _FRONT_MATTER.match(text)
    if not match:
        raise ProblemFault(
            'statement.md must open with title = "..." between two +++ lines.', "statement.md", 1
        )
    try:
        return msgspec.convert(tomllib.loads(match[1]), About), text[match.end() :]
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise ProblemFault(f"Between the +++ lines: {error}", "statement.md", 1) from error

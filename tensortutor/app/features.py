"""Finds the parts of each feature by their file names, so that adding one edits no shared file."""

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType


@cache
def modules(part: str) -> tuple[ModuleType, ...]:
    """Import `<feature>/<part>`, a module or a package, from every feature that has one.

    They are sorted by their `ORDER`, which is 0 unless stated, and then by name.
    """
    found = (
        import_module(f"{__package__}.{feature.name}.{part}")
        for feature in sorted(Path(__file__).parent.iterdir())
        if (feature / f"{part}.py").is_file() or (feature / part / "__init__.py").is_file()
    )
    return tuple(sorted(found, key=lambda module: getattr(module, "ORDER", 0)))

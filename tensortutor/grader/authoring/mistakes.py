"""Marks for the implementations in reference.py, other than `reference` itself."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Mistake:
    id: str
    message: str
    function: Callable[..., Any]


def mistake(function: F) -> F:
    """A wrong implementation. A student whose code behaves like it is shown its docstring."""
    if not function.__doc__:
        raise ValueError(f"The mistake {function.__name__} needs a docstring that explains it.")
    function.tensortutor_role = "mistake"  # type: ignore[attr-defined]
    return function


def alternative(function: F) -> F:
    """Another right implementation, where conventions honestly differ."""
    function.tensortutor_role = "alternative"  # type: ignore[attr-defined]
    return function


def mistakes_in(module: ModuleType) -> list[Mistake]:
    return [
        Mistake(id_of(function), docstring_of(function), function)
        for function in _marked(module, "mistake")
    ]


def alternatives_in(module: ModuleType) -> list[Callable[..., Any]]:
    return _marked(module, "alternative")


def id_of(function: Callable[..., Any]) -> str:
    """`starts_from_zero` and `StartsFromZero` are both starts-from-zero."""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", function.__name__)
    return words.lower().strip("_").replace("_", "-")


def docstring_of(function: Callable[..., Any]) -> str:
    return " ".join((function.__doc__ or "").split())


def line_of(function: Callable[..., Any]) -> int | None:
    """Where a function or class is, as far as its code shows."""
    parts = vars(function).values() if inspect.isclass(function) else [inspect.unwrap(function)]
    return min((p.__code__.co_firstlineno for p in parts if inspect.isfunction(p)), default=None)


def _marked(module: ModuleType, role: str) -> list[Callable[..., Any]]:
    # Looked up on the object itself: a subclass of a mistake is not thereby a mistake.
    return [
        value
        for value in vars(module).values()
        if getattr(value, "__dict__", {}).get("tensortutor_role") == role
    ]

"""Compares a student's layer table with the reference's."""

import difflib
import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from tensortutor.grader.judge.trial import Observation, Result
from tensortutor.grader.probes import layers, networks
from tensortutor.grader.report import Diagnosis, Layer, LayerTables

_MOST_ROWS = 200
_KNOWN = {
    *(layers.CONVOLUTION, layers.LINEAR, layers.BATCH_NORM, layers.RELU, layers.ADD),
    *(layers.MAX_POOL, layers.AVERAGE_POOL, layers.GLOBAL_AVERAGE, layers.GLOBAL_MAX),
    *(layers.DROPOUT, layers.SOFTMAX, *layers.ACTIVATIONS),
}
_SETTINGS = {
    r"\d+ filters": "number of filters",
    r"\d+ outputs": "number of outputs",
    r"\d+×\d+": "kernel size",
    r"stride .*": "stride",
    r"padding .*": "padding",
    r"(no )?bias": "bias setting",
    r"dilation .*": "dilation",
    r"\d+ groups": "number of groups",
}
_LOOK = "Compare your layers with the wanted ones."
_UNREGISTERED = Diagnosis(
    "unregistered-layers",
    "Your layers are the right ones, but the module does not know about all of them. Create them "
    "in `__init__`, as attributes or in `nn.Sequential` or `nn.ModuleList`, not in a plain list. "
    "And each needs its own weights: one layer used twice does not count twice.",
)
_UNUSED = Diagnosis(
    "unused-layers",
    "Your forward pass is right, but the module holds parameters that it does not use. Create a "
    "layer only when it is needed.",
)


def layer_tables(result: Result) -> LayerTables | None:
    expected, actual = _table(result.expected), _table(result.actual)
    if not expected or not actual:
        return None
    differing = (
        index
        for index in range(max(len(expected), len(actual)))
        if expected[index : index + 1] != actual[index : index + 1]
    )
    return LayerTables(expected, actual, next(differing, None))


def differing_layer(results: Sequence[Result]) -> Diagnosis | None:
    """The one kind of edit that turns the wanted table into the student's in each failing case."""
    found: set[Diagnosis | None] = set()
    for result in results:
        expected, actual = _steps(result.expected), _steps(result.actual)
        if not expected or result.status not in ("failed", "error"):
            continue
        if not actual or any(kind not in _KNOWN for kind, _ in actual):
            # A layer written by hand may or may not be the right one.
            return None
        if result.status == "error":
            # Only what ran before the error is known, and not in which order its branches belong.
            if any(kind == layers.ADD for kind, _ in expected):
                continue
            found |= {_changed(*pair) for pair in _first_difference(expected, actual)}
        else:
            found |= set(_edits(expected, actual)) or {_unseen_parameters(result)}
    return found.pop() if len(found) == 1 else None


def _table(observation: Observation) -> list[Layer]:
    try:
        rows: Any = observation.notes.get("layers", [])[:_MOST_ROWS]
        rows = msgspec.convert(rows, list[layers.Row])
    except (TypeError, KeyError, IndexError, msgspec.ValidationError):
        return []
    table = [Layer(kind[:40], settings[:100], shape[:8], n) for kind, settings, shape, n in rows]
    for index in range(len(table) - 1):
        pool, relu = table[index : index + 2]
        # The two commute, so either order is shown as the usual one.
        if index and (pool.kind, relu.kind) == (layers.MAX_POOL, layers.RELU):
            before = table[index - 1].output_shape
            table[index : index + 2] = Layer(layers.RELU, "", before, 0), pool
    return table


def _steps(observation: Observation) -> list[tuple[str, str]]:
    return [(row.kind, row.settings) for row in _table(observation) if row.kind != layers.FLATTEN]


def _first_difference(
    expected: list[tuple[str, str]], actual: list[tuple[str, str]]
) -> list[tuple[tuple[str, str], tuple[str, str]]]:
    pairs = [pair for pair in zip(expected, actual, strict=False) if pair[0] != pair[1]]
    return [pair for pair in pairs[:1] if pair[0][0] == pair[1][0]]


def _edits(
    expected: list[tuple[str, str]], actual: list[tuple[str, str]]
) -> Iterator[Diagnosis | None]:
    wanted_kinds, kinds = [kind for kind, _ in expected], [kind for kind, _ in actual]
    if expected != actual and sorted(expected) == sorted(actual):
        yield Diagnosis("layers-out-of-order", f"The right layers are in the wrong order. {_LOOK}")
    elif len(expected) == len(actual):
        yield from (
            _changed(*pair) for pair in zip(expected, actual, strict=True) if pair[0] != pair[1]
        )
    else:
        matcher = difflib.SequenceMatcher(None, expected, actual, autojunk=False)
        for edit, start, end, their_start, their_end in matcher.get_opcodes():
            if edit == "delete":
                yield _absent("missing", set(wanted_kinds[start:end]))
            elif edit == "insert":
                yield _absent("extra", set(kinds[their_start:their_end]))
            elif edit == "replace":
                yield None


def _absent(what: str, kinds: set[str]) -> Diagnosis:
    if len(kinds) > 1:
        return Diagnosis(f"{what}-layers", f"Your network has {what} layers. {_LOOK}")
    kind = kinds.pop()
    name = "skip connection" if kind == layers.ADD else kind
    verb = "lacks a" if what == "missing" else "has an extra"
    return Diagnosis(f"{what}-{_slug(name)}", f"Your network {verb} {name}. {_LOOK}")


def _changed(wanted: tuple[str, str], got: tuple[str, str]) -> Diagnosis | None:
    kind = wanted[0]
    if kind != got[0]:
        message = f"Your network has another kind of layer where a {kind} belongs. {_LOOK}"
        return Diagnosis(f"instead-of-{_slug(kind)}", message)
    differing = set(wanted[1].split(", ")) ^ set(got[1].split(", "))
    names = [n for p, n in _SETTINGS.items() if any(re.fullmatch(p, part) for part in differing)]
    if not names:
        return None
    layer = "linear layer" if kind == layers.LINEAR else kind
    message = f"A {layer} has the wrong {' and '.join(names)}. {_LOOK}"
    return Diagnosis(f"{_slug(kind)}-{_slug(names[0])}", message)


def _unseen_parameters(result: Result) -> Diagnosis | None:
    found = result.mismatch
    if found is None or found.label != networks.PARAMETER_COUNT or type(found.actual) is not int:
        return None
    if _table(result.expected) != _table(result.actual):
        return None
    return _UNREGISTERED if found.actual < found.expected else _UNUSED


def _slug(name: str) -> str:
    return name.lower().replace(" ", "-").replace("_", "-")

"""Mistakes that any problem can have, made from its reference and its signature."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from tensortutor.grader.authoring.mistakes import Mistake
from tensortutor.grader.judge.compare import is_array
from tensortutor.grader.judge.subject import Subject
from tensortutor.grader.judge.trial import Result
from tensortutor.grader.probes.call import Entry


def argument_slips(results: Sequence[Result]) -> Iterator[Mistake]:
    """An optional argument ignored, misplaced or with another default, if the failures allow it."""
    subject = results[0].drawn.subject
    failing = [result.drawn for result in results if result.status != "passed"]
    for name, default in subject.defaults.items():
        slug = name.lower().replace("_", "-")
        if not any(is_default(drawn.arguments[name], default) for drawn in failing):
            message = f"`{name}` has no effect: your result is always the one for `{default!r}`."
            yield Mistake(f"ignores-{slug}", message, _with(subject, {}, {name: default}))
        elif not any(name in drawn.call.arguments for drawn in failing):
            message = f"The default of `{name}` should be `{default!r}`, as in the starter."
            for other in _other_defaults(default):
                yield Mistake(f"changed-default-{slug}", message, _with(subject, {name: other}, {}))
    for place, pair in enumerate(itertools.pairwise(subject.names)):
        if pair[0] in subject.defaults and all(len(drawn.call.args) > place for drawn in failing):
            names = [*subject.names[:place], *pair[::-1], *subject.names[place + 2 :]]
            message = f"`{pair[0]}` and `{pair[1]}` are swapped. Keep the starter's order."
            yield Mistake(
                "parameters-swapped", message, _with(replace(subject, names=names), {}, {})
            )


def is_default(value: object, default: object) -> bool:
    return not is_array(value) and value == default


def _other_defaults(default: object) -> list[object]:
    if isinstance(default, bool):
        return [not default]
    if isinstance(default, float):
        return [default * 10, default / 10] if default else []
    return [n for n in range(4) if n != default] if isinstance(default, int) else []


def _with(subject: Subject, defaults: dict[str, Any], forced: dict[str, Any]) -> Entry:
    def entry(*args: Any, **kwargs: Any) -> Any:
        given = dict(zip(subject.names, args, strict=False)) | kwargs
        return subject.reference(**defaults | given | forced)

    return entry

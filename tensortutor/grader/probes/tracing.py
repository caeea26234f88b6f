"""Turns a forward pass into a table of layers, the same for modules and for functional calls."""

from collections.abc import Callable, Mapping, Sequence
from types import TracebackType
from typing import Any

from torch import Tensor
from torch.overrides import TorchFunctionMode

from tensortutor.grader.probes.layers import Row, describe, has_swapped_start

# Past this the pass is loops over single values, which make no table worth reading.
_MOST_OPERATIONS = 600


class Trace(TorchFunctionMode):
    """Leaves the rows in `notes["layers"]`, also when the pass raises.

    The rows follow the flow of data, with the longer branch first where two meet, so the table
    does not depend on whether a shortcut is computed first or last.
    """

    def __init__(self, notes: dict[str, Any]) -> None:
        super().__init__()
        self.swapped_norms = 0
        self._notes = notes
        self._rows: list[Row] = []
        # For each tensor that came from the input: itself, to pin its id, and the rows behind it.
        self._history: dict[int, tuple[Tensor, tuple[int, ...]]] = {}
        self._order: Sequence[int] | None = None
        self._operations = 0

    def start(self, x: Tensor) -> Tensor:
        self._history[id(x)] = x, ()
        return x

    def finish(self, output: Any) -> Any:
        if id(output) in self._history:
            self._order = self._history[id(output)][1]
        return output

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        super().__exit__(kind, error, trace)  # type: ignore[no-untyped-call]
        if self._operations <= _MOST_OPERATIONS:
            order = range(len(self._rows)) if self._order is None else self._order
            self._notes["layers"] = [self._rows[index] for index in order]

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        kwargs = kwargs or {}
        name = getattr(func, "__name__", "").strip("_")
        self.swapped_norms += name == "batch_norm" and has_swapped_start(args, kwargs)
        result = func(*args, **kwargs)
        if isinstance(result, Tensor):
            self._operations += 1
            if self._operations <= _MOST_OPERATIONS:
                self._record(name, args, kwargs, result)
        return result

    def _record(
        self, name: str, args: Sequence[Any], kwargs: Mapping[str, Any], result: Tensor
    ) -> None:
        values = [*args, *kwargs.values()]
        values += [item for value in values if isinstance(value, list | tuple) for item in value]
        sources = [self._history[id(value)] for value in values if id(value) in self._history]
        if not sources:
            return
        branches = sorted((rows for _, rows in sources), key=len, reverse=True)
        behind = tuple(dict.fromkeys(index for rows in branches for index in rows))
        if row := describe(name, args, kwargs, [tensor for tensor, _ in sources], result):
            behind += (len(self._rows),)
            self._rows.append(row)
        self._history[id(result)] = result, behind

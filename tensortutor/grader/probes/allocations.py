"""Shows how much memory and work a computation takes, without a clock."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from tensortutor.grader.probes.functions import tensors_in


def allocations(compute: Callable[[], Any]) -> tuple[Any, list[torch.Size]]:
    """The result of `compute()`, and the shape of each tensor that it made. Views do not count."""
    with _Recorder() as recorder:
        return compute(), recorder.shapes


class _Recorder(TorchFunctionMode):
    def __init__(self) -> None:
        super().__init__()
        self.shapes: list[torch.Size] = []

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        if func is torch.einsum:
            self.shapes += _partial_products(*args)
        # Storage tells a view of an argument from einsum's result, a view of a tensor of its own.
        given = {tensor.untyped_storage().data_ptr() for tensor in tensors_in(args)}
        made = (t for t in tensors_in(result) if t.untyped_storage().data_ptr() not in given)
        self.shapes += [tensor.shape for tensor in made]
        return result


def _partial_products(equation: Any, *operands: Any) -> Iterator[torch.Size]:
    """What an einsum of three or more operands makes as it goes from left to right."""
    if not isinstance(equation, str):
        return
    inputs, _, output = equation.replace(" ", "").partition("->")
    terms = inputs.split(",")
    sizes: dict[str, int] = {}
    for done, (term, operand) in enumerate(zip(terms, tensors_in(operands), strict=True), 1):
        front, _, back = term.partition("...")
        sizes.update(zip(front, operand.shape, strict=False))
        sizes.update(zip(back[::-1], operand.shape[::-1], strict=False))
        if 1 < done < len(terms):
            needed = output + "".join(terms[done:])
            yield torch.Size(size for axis, size in sizes.items() if axis in needed)

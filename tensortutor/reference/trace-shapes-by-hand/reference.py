from collections.abc import Iterator
from typing import Any

from torch import nn

from tensortutor.grader.worksheets.authoring import (
    Sizes,
    mistake,
    trace,
    working,
)


def reference(
    input_shape: Sizes,
    _filters: Sizes,
    _kernel: int,
    _padding: int,
    pool: nn.Module | None = None,
    second_padding: int = 1,
) -> list[Sizes]:
    pool = pool or nn.MaxPool2d(2)
    first = nn.Conv2d(input_shape[0], _filters[0], _kernel, padding=_padding)
    second = nn.Conv2d(_filters[0], _filters[1], 3, padding=second_padding)
    return [shape for shape, _ in trace([first, pool, second, pool, nn.Flatten()], input_shape)]


@mistake
def rounded_up(**givens: Any) -> list[Sizes]:
    """You rounded up when halving an odd side. A last row that fills no window is dropped."""
    return reference(**givens, pool=nn.MaxPool2d(2, ceil_mode=True))


@mistake
def padding_ignored(_padding: int, **givens: Any) -> list[Sizes]:
    """You left out the padding, so your convolutions shrink the maps too much."""
    return reference(**givens, _padding=0, second_padding=0)


@mistake
def padding_counted_once(
    input_shape: Sizes, _filters: Sizes, _kernel: int, _padding: int
) -> list[Sizes]:
    """In the first layer you added the padding once. It goes on both ends of each side."""
    shapes = reference(input_shape, _filters, _kernel, _padding)
    return [(_filters[0], *(side - _padding for side in shapes[0][1:])), *shapes[1:]]


@mistake
def flattened_one_map(**givens: Any) -> list[Sizes]:
    """You flattened one map. Every channel goes into the vector."""
    *shapes, _ = reference(**givens)
    return [*shapes, (shapes[-1][1] * shapes[-1][2],)]


def worked(input_shape: Sizes, _filters: Sizes, _kernel: int, _padding: int) -> Iterator[str]:
    first, pooled, second, last, flat = reference(input_shape, _filters, _kernel, _padding)
    yield (
        f"{working.size_step(input_shape, _kernel, _padding)} With a channel for each filter: "
        f"{working.shape(first)}."
    )
    yield f"The pool halves each side, rounding down: {working.shape(pooled)}."
    yield (
        f"3×3 with padding 1 keeps the size, and only the channels change: {working.shape(second)}."
    )
    yield f"The pool halves each side again: {working.shape(last)}."
    yield f"Flattening multiplies the three: {working.shape(last)} = {flat[0]:,}."

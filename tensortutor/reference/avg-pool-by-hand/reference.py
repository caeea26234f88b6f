from collections.abc import Iterator
from typing import Any

import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.worksheets.authoring import mistake, working


def reference(feature_map: Tensor, window: int, stride: int, **options: Any) -> Tensor:
    return F.avg_pool2d(feature_map[None], window, stride, **options)[0]


@mistake
def summed(**givens: Any) -> Tensor:
    """These are the sums of the windows. Divide each by the number of its cells."""
    return reference(**givens, divisor_override=1)


@mistake
def divided_by_side(window: int, **givens: Any) -> Tensor:
    """You divided by the window's side. Divide by the number of its cells."""
    return reference(window=window, **givens, divisor_override=window)


@mistake
def rounded_down(**givens: Any) -> Tensor:
    """You rounded down to whole numbers. Keep the fraction."""
    return reference(**givens).floor()


@mistake
def took_the_maximum(feature_map: Tensor, window: int, stride: int) -> Tensor:
    """These are the largest values. Average pooling keeps the mean."""
    return F.max_pool2d(feature_map[None], window, stride)[0]


@mistake
def stride_ignored(feature_map: Tensor, window: int, stride: int) -> Tensor:
    """Your window moves one cell at a time. It should move by the stride."""
    return reference(feature_map, window, 1)


@mistake
def incomplete_windows(**givens: Any) -> Tensor:
    """You kept windows that hang over the edge. They are dropped."""
    return reference(**givens, ceil_mode=True)


def worked(feature_map: Tensor, window: int, stride: int) -> Iterator[str]:
    yield working.size_step(feature_map.shape, window, 0, stride)
    for cell, values in working.windows(feature_map, window, stride):
        terms = " + ".join(map(working.term, values.flatten()))
        yield f"{cell}: ({terms}) / {values.numel()} = {working.number(values.mean())}"

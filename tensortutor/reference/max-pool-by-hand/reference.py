from collections.abc import Iterator
from typing import Any

import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.worksheets.authoring import mistake, working


def reference(feature_map: Tensor, window: int, stride: int, ceil_mode: bool = False) -> Tensor:
    return F.max_pool2d(feature_map[None], window, stride, ceil_mode=ceil_mode)[0]


@mistake
def starts_from_zero(**givens: Any) -> Tensor:
    """Your maximum never goes below 0. In a window of negative numbers, it is one of them."""
    return reference(**givens).relu()


@mistake
def averaged(feature_map: Tensor, window: int, stride: int) -> Tensor:
    """These are the means of the windows. Max pooling keeps the largest value."""
    return F.avg_pool2d(feature_map[None], window, stride)[0]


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
        listed = ", ".join(map(working.number, values.flatten()))
        yield f"{cell}: max({listed}) = {working.number(values.max())}"

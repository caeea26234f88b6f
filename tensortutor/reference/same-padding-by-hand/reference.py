from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F

from tensortutor.grader.worksheets.authoring import Sizes, mistake


def output_size(size: int, kernel: int, padding: int | str) -> int:
    return F.conv1d(torch.empty(0, 1, size), torch.empty(1, 1, kernel), padding=padding).shape[-1]


def reference(_sizes: Sizes, _kernels: Sizes) -> list[tuple[int, float]]:
    return [
        (
            output_size(size, kernel, "valid"),
            next(p for p in range(kernel) if output_size(size, kernel, p) == size),
        )
        for size, kernel in zip(_sizes, _kernels, strict=True)
    ]


@mistake
def forgot_plus_one(**givens: Any) -> list[tuple[int, float]]:
    """Each valid size is 1 too small. $W - K$ counts steps, and the first window needs none."""
    return [(size - 1, padding) for size, padding in reference(**givens)]


@mistake
def padding_counted_once(**givens: Any) -> list[tuple[int, float]]:
    """That is the padding of both ends together. $P$ is what goes on *each* end."""
    return [(size, 2 * padding) for size, padding in reference(**givens)]


@mistake
def half_the_kernel(**givens: Any) -> list[tuple[int, float]]:
    """You halved $K$. The output loses only $K - 1$ cells."""
    return [(size, padding + 0.5) for size, padding in reference(**givens)]


@mistake
def half_rounded_up(**givens: Any) -> list[tuple[int, float]]:
    """That padding makes the output 2 longer than the input. Only $K - 1$ cells were lost."""
    return [(size, padding + 1) for size, padding in reference(**givens)]


def worked(_sizes: Sizes, _kernels: Sizes) -> Iterator[str]:
    for size, kernel in zip(_sizes, _kernels, strict=True):
        yield (
            f"Valid: {size} − {kernel} + 1 = {size - kernel + 1}. "
            f"That loses {kernel - 1} cells, so same padding is {kernel - 1} / 2 = {kernel // 2}."
        )

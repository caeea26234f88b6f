from collections.abc import Iterator

from torch import Tensor, nn

from tensortutor.grader.worksheets.authoring import (
    mistake,
    trace,
    working,
)


def reference(_layers: Tensor) -> list[float]:
    return [
        trace([nn.Conv1d(1, 1, kernel, stride, padding)], (1, size))[0][0][-1]
        for size, kernel, padding, stride in _layers.tolist()
    ]


@mistake
def forgot_plus_one(_layers: Tensor) -> list[float]:
    """Each size is 1 too small. The fraction counts steps, and the first window needs none."""
    return [size - 1 for size in reference(_layers)]


@mistake
def padding_counted_once(_layers: Tensor) -> list[float]:
    """You added the padding once. It goes on both ends."""
    return [(w - k + p) // s + 1 for w, k, p, s in _layers.tolist()]


@mistake
def padding_ignored(_layers: Tensor) -> list[float]:
    """You left out the padding, which makes the input longer."""
    return [(w - k) // s + 1 for w, k, _, s in _layers.tolist()]


@mistake
def rounded_up(_layers: Tensor) -> list[float]:
    """You rounded up. A window that would hang over the end is dropped."""
    return [-((k - w - 2 * p) // s) + 1 for w, k, p, s in _layers.tolist()]


@mistake
def not_rounded(_layers: Tensor) -> list[float]:
    """There is no such thing as part of an output. Round the division down."""
    return [(w - k + 2 * p) / s + 1 for w, k, p, s in _layers.tolist()]


@mistake
def stride_ignored(_layers: Tensor) -> list[float]:
    """These are the sizes at stride 1. A longer stride takes fewer steps."""
    return [w - k + 2 * p + 1 for w, k, p, _ in _layers.tolist()]


def worked(_layers: Tensor) -> Iterator[str]:
    for layer in _layers.tolist():
        yield working.size_sum(*layer)

from collections.abc import Iterator
from typing import Any

from torch import Tensor, nn

from tensortutor.grader.worksheets.authoring import (
    Answers,
    Sizes,
    mistake,
    trace,
    working,
)


def normed(channels: int, filters: int, size: int, stride: int, bias: bool) -> nn.Module:
    convolution = nn.Conv2d(channels, filters, size, stride, size // 2, bias=bias)
    return nn.Sequential(convolution, nn.BatchNorm2d(filters))


class Block(nn.Module):
    def __init__(self, channels: int, filters: int, bias: bool) -> None:
        super().__init__()
        self.main = nn.Sequential(
            normed(channels, filters, 3, 2, bias), normed(filters, filters, 3, 1, bias)
        )
        self.shortcut = normed(channels, filters, 1, 2, bias)

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.main(x) + self.shortcut(x)
        return output


def with_total(rows: list[tuple[Sizes, int]]) -> Answers:
    return {"parts": rows, "total": sum(count for _, count in rows)}


def reference(batch: Sizes, classes: int, _widths: Sizes, bias: bool = False) -> Answers:
    parts = [
        normed(batch[1], _widths[0], 3, 1, bias),
        Block(_widths[0], _widths[1], bias),
        Block(_widths[1], _widths[2], bias),
        nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten()),
        nn.Linear(_widths[2], classes),
    ]
    return with_total([((batch[0], *shape), count) for shape, count in trace(parts, batch[1:])])


def changed(givens: dict[str, Any], *differences: int) -> Answers:
    rows = reference(**givens)["parts"]
    return with_total(
        [(shape, count + by) for (shape, count), by in zip(rows, differences, strict=True)]
    )


@mistake
def counted_biases(**givens: Any) -> Answers:
    """You gave the convolutions biases. They have none, because BN would cancel them."""
    return reference(**givens, bias=True)


@mistake
def no_batch_norm(**givens: Any) -> Answers:
    """You left out the BNs. Each has two parameters for each channel."""
    stem, first, second = givens["_widths"]
    return changed(givens, -2 * stem, -6 * first, -6 * second, 0, 0)


@mistake
def no_shortcuts(**givens: Any) -> Answers:
    """You left out the shortcuts. In both blocks it is a 1×1 convolution and a BN."""
    stem, first, second = givens["_widths"]
    return changed(givens, 0, -(stem + 2) * first, -(first + 2) * second, 0, 0)


@mistake
def no_linear_bias(**givens: Any) -> Answers:
    """The linear layer's biases are missing. Each class has one."""
    return changed(givens, 0, 0, 0, 0, -givens["classes"])


@mistake
def no_batch_axis(**givens: Any) -> Answers:
    """Your shapes are those of one image. Put the batch axis first."""
    return {"parts": [(shape[1:], count) for shape, count in reference(**givens)["parts"]]}


def worked(batch: Sizes, classes: int, _widths: Sizes) -> Iterator[str]:
    rows = reference(batch, classes, _widths)["parts"]
    shapes, counts = [working.shape(shape) for shape, _ in rows], [count for _, count in rows]
    yield (
        f"The stem keeps the size: {shapes[0]}. Its convolution and BN have "
        f"{batch[1]} × 9 × {_widths[0]} + 2 × {_widths[0]} = {counts[0]:,} parameters."
    )
    for row in (1, 2):
        a, b = _widths[row - 1 : row + 1]
        yield (
            f"The block halves each side: {shapes[row]}. Its three convolutions and three BNs have "
            f"{a} × 9 × {b} + {b} × 9 × {b} + {a} × {b} + 3 × 2 × {b} = {counts[row]:,}."
        )
    yield f"The pool leaves the mean of each map, {shapes[3]}, and has no parameters."
    yield (
        f"The linear layer gives {shapes[4]}, with ({_widths[2]} + 1) × {classes} = {counts[4]:,}."
    )
    yield f"In all: {working.total(filter(None, counts))}."

from collections.abc import Iterator
from typing import Any

from torch import nn

from tensortutor.grader.worksheets.authoring import (
    Answers,
    Sizes,
    count_parameters,
    mistake,
    trace,
    working,
)


def with_total(rows: list[tuple[Sizes, int]]) -> Answers:
    return {"layers": rows, "total": sum(count for _, count in rows)}


def reference(
    input_shape: Sizes,
    classes: int,
    _filters: Sizes,
    conv_bias: bool = True,
    linear_bias: bool = True,
    padding: int = 1,
) -> Answers:
    layers = [
        nn.Conv2d(input_shape[0], _filters[0], 3, padding=padding, bias=conv_bias),
        nn.MaxPool2d(2),
        nn.Conv2d(_filters[0], _filters[1], 3, padding=padding, bias=conv_bias),
        nn.MaxPool2d(2),
        nn.Flatten(),
    ]
    rows = trace(layers, input_shape)
    flat = rows[-1][0]
    return with_total(rows + trace([nn.Linear(flat[0], classes, linear_bias)], flat))


@mistake
def no_bias(**givens: Any) -> Answers:
    """You counted weights only. Each filter has a bias, and so does each class."""
    return reference(**givens, conv_bias=False, linear_bias=False)


@mistake
def no_filter_bias(**givens: Any) -> Answers:
    """The convolutions' biases are missing. Each filter has one."""
    return reference(**givens, conv_bias=False)


@mistake
def no_linear_bias(**givens: Any) -> Answers:
    """The linear layer's biases are missing. Each class has one."""
    return reference(**givens, linear_bias=False)


@mistake
def padding_ignored(**givens: Any) -> Answers:
    """Your convolutions shrink the maps. A 3×3 kernel with padding 1 keeps their size."""
    return reference(**givens, padding=0)


@mistake
def image_channels_twice(input_shape: Sizes, classes: int, _filters: Sizes) -> Answers:
    """The second convolution's filters are as deep as the first one's output, not the image."""
    rows = reference(input_shape, classes, _filters)["layers"]
    rows[2] = rows[2][0], count_parameters(nn.Conv2d(input_shape[0], _filters[1], 3))
    return with_total(rows)


def worked(input_shape: Sizes, classes: int, _filters: Sizes) -> Iterator[str]:
    rows = reference(input_shape, classes, _filters)["layers"]
    shapes = [working.shape(shape) for shape, _ in rows]
    for row, channels, filters in ((0, input_shape[0], _filters[0]), (2, *_filters)):
        yield (
            f"The convolution keeps the size, and gives {shapes[row]}. Parameters: "
            f"{working.parameter_sum(channels, filters, 3)}."
        )
        yield f"The pool halves each side, to {shapes[row + 1]}, and has no parameters."
    yield f"Flattening gives {shapes[3]} = {shapes[4]} values, and has no parameters."
    yield (
        f"The linear layer gives {classes} logits. Parameters: "
        f"({shapes[4]} + 1) × {classes} = {rows[5][1]:,}."
    )
    yield f"In all: {working.total(count for _, count in rows if count)}."

from collections.abc import Iterator
from typing import Any

from torch import nn

from tensortutor.grader.worksheets.authoring import (
    Answers,
    count_parameters,
    mistake,
    working,
)


def reference(
    input_channels: int,
    first_filters: int,
    second_filters: int,
    kernel_size: int,
    bias: bool = True,
) -> Answers:
    return {
        "first": count_parameters(nn.Conv2d(input_channels, first_filters, kernel_size, bias=bias)),
        "second": count_parameters(
            nn.Conv2d(first_filters, second_filters, kernel_size, bias=bias)
        ),
    }


@mistake
def no_bias(**givens: Any) -> Answers:
    """You counted the weights only. Each filter has a bias too."""
    return reference(**givens, bias=False)


@mistake
def one_bias(**givens: Any) -> Answers:
    """You added one bias for each layer. Each *filter* has its own."""
    return {name: count + 1 for name, count in reference(**givens, bias=False).items()}


@mistake
def image_channels_twice(
    input_channels: int, second_filters: int, kernel_size: int, **_: Any
) -> Answers:
    """The second layer never sees the image. It gets a channel from each filter of the first."""
    return {"second": count_parameters(nn.Conv2d(input_channels, second_filters, kernel_size))}


@mistake
def flat_filter(first_filters: int, second_filters: int, kernel_size: int, **_: Any) -> Answers:
    """Your filters cover one channel. A filter is as deep as its input."""
    each = kernel_size**2 + 1
    return {"first": each * first_filters, "second": each * second_filters}


def worked(
    input_channels: int, first_filters: int, second_filters: int, kernel_size: int
) -> Iterator[str]:
    yield f"The first layer: {working.parameter_sum(input_channels, first_filters, kernel_size)}."
    yield (
        f"The second layer receives {first_filters} channels: "
        f"{working.parameter_sum(first_filters, second_filters, kernel_size)}."
    )

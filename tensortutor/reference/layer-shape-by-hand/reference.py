from collections.abc import Iterator
from typing import Any

from torch import nn

from tensortutor.grader.worksheets.authoring import (
    Answers,
    Sizes,
    mistake,
    trace,
    working,
)


def reference(
    input_shape: Sizes, filters: int, kernel_size: int, padding: int, stride: int
) -> Answers:
    layer = nn.Conv2d(input_shape[0], filters, kernel_size, stride, padding)
    [(output, parameters)] = trace([layer], input_shape)
    return {"output": output, "weight": layer.weight.shape, "parameters": parameters}


@mistake
def no_bias(**givens: Any) -> Answers:
    """You counted the weights only. Each filter has a bias too."""
    return {"parameters": reference(**givens)["weight"].numel()}


@mistake
def one_bias(**givens: Any) -> Answers:
    """You added one bias for the whole layer. Each filter has its own."""
    return {"parameters": reference(**givens)["weight"].numel() + 1}


@mistake
def flat_filter(filters: int, kernel_size: int, **_: Any) -> Answers:
    """Your count gives each filter one channel. A filter is as deep as its input."""
    return {"parameters": (kernel_size**2 + 1) * filters}


@mistake
def channels_multiplied(input_shape: Sizes, filters: int, **givens: Any) -> Answers:
    """A filter adds up its input channels, so it makes one output channel, not one for each."""
    return {"output": reference(input_shape, filters * input_shape[0], **givens)["output"]}


@mistake
def forgot_plus_one(**givens: Any) -> Answers:
    """Each side is 1 too small. The fraction counts steps, and the first window needs none."""
    channels, height, width = reference(**givens)["output"]
    return {"output": (channels, height - 1, width - 1)}


@mistake
def padding_counted_once(input_shape: Sizes, padding: int, **givens: Any) -> Answers:
    """You added the padding once. It goes on both ends of each side."""
    channels, height, width = input_shape
    return reference((channels, height + padding, width + padding), padding=0, **givens)


@mistake
def inputs_first(input_shape: Sizes, filters: int, kernel_size: int, **_: Any) -> Answers:
    """`nn.Conv2d` takes the input channels first, but stores its weights with the filters first."""
    return {"weight": (input_shape[0], filters, kernel_size, kernel_size)}


def worked(
    input_shape: Sizes, filters: int, kernel_size: int, padding: int, stride: int
) -> Iterator[str]:
    output, weight, _ = reference(input_shape, filters, kernel_size, padding, stride).values()
    yield working.size_step(input_shape, kernel_size, padding, stride)
    yield f"Each filter makes one channel, so the output is {working.shape(output)}."
    yield (
        f"There are {filters} filters of {working.shape(weight[1:])}, so the weights are "
        f"{working.shape(weight)}."
    )
    yield (
        "With a bias for each filter: "
        f"{working.parameter_sum(input_shape[0], filters, kernel_size)}."
    )

from collections.abc import Iterator
from typing import Any

import torch
from torch import nn

from tensortutor.grader.worksheets.authoring import (
    Answers,
    Sizes,
    count_parameters,
    mistake,
    working,
)


def reference(
    image: Sizes, hidden_units: int, filters: int, kernel_size: int, bias: bool = True
) -> Answers:
    inputs = torch.Size(image).numel()
    dense = nn.Linear(inputs, hidden_units, bias, device="meta")
    convolution = nn.Conv2d(image[0], filters, kernel_size, bias=bias)
    return {
        "inputs": inputs,
        "dense": count_parameters(dense),
        "convolution": count_parameters(convolution),
    }


@mistake
def no_bias(**givens: Any) -> Answers:
    """You counted the weights of both layers, and left out their biases."""
    return reference(**givens, bias=False)


@mistake
def no_dense_bias(**givens: Any) -> Answers:
    """The dense layer's biases are missing. Each hidden unit has one."""
    return {"dense": reference(**givens, bias=False)["dense"]}


@mistake
def no_filter_bias(**givens: Any) -> Answers:
    """The convolution's biases are missing. Each filter has one."""
    return {"convolution": reference(**givens, bias=False)["convolution"]}


@mistake
def one_channel(image: Sizes, **givens: Any) -> Answers:
    """You counted pixels. A pixel holds one value for each channel, and each needs a weight."""
    return reference((1, *image[1:]), **givens)


@mistake
def flat_filter(image: Sizes, **givens: Any) -> Answers:
    """Your filters cover one channel. A filter is as deep as its input."""
    return {"convolution": reference((1, *image[1:]), **givens)["convolution"]}


def worked(image: Sizes, hidden_units: int, filters: int, kernel_size: int) -> Iterator[str]:
    inputs, dense, convolution = reference(image, hidden_units, filters, kernel_size).values()
    yield f"The image holds {working.shape(image)} = {inputs:,} values."
    yield (
        "Each hidden unit has a weight for every value, and a bias: "
        f"({inputs:,} + 1) × {hidden_units:,} = {dense:,}."
    )
    yield (
        "Each filter has a weight for every value in one window, and a bias: "
        f"{working.parameter_sum(image[0], filters, kernel_size)}."
    )
    yield f"The dense layer is about {round(dense / convolution):,} times as large."

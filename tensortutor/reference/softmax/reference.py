import torch
from torch import Tensor

from tensortutor.grader.authoring import (
    mistake,
)


def reference(x: Tensor, dim: int = -1) -> Tensor:
    return torch.softmax(x, dim)


def _normalised(exponents: Tensor, dim: int) -> Tensor:
    powers = exponents.exp()
    return powers / powers.sum(dim, keepdim=True)


def _powers(x: Tensor, dim: int) -> Tensor:
    return (x - x.amax(dim, keepdim=True)).exp()


@mistake
def no_shift(x: Tensor, dim: int = -1) -> Tensor:
    """`exp` overflows on large scores. Subtract each slice's maximum first: the result stays the
    same, and no power exceeds 1.
    """
    return _normalised(x, dim)


@mistake
def one_maximum_for_all(x: Tensor, dim: int = -1) -> Tensor:
    """You subtract the maximum of the whole tensor. A slice far below it underflows to 0 / 0, so
    each needs its own maximum.
    """
    return _normalised(x - x.max(), dim)


@mistake
def maximum_along_the_last_axis(x: Tensor, dim: int = -1) -> Tensor:
    """The sum follows `dim`, but the maximum is always taken along the last axis."""
    return _normalised(x - x.amax(-1, keepdim=True), dim)


@mistake
def shift_too_small(x: Tensor, dim: int = -1) -> Tensor:
    """You shift by something below the maximum, such as the mean or the minimum, so a score far
    above it still overflows. Only the maximum keeps every exponent at or below 0.
    """
    return _normalised(x - x.mean(dim, keepdim=True), dim)


@mistake
def ignores_dim(x: Tensor, dim: int = -1) -> Tensor:
    """`dim` has no effect: you always work along the last axis."""
    return torch.softmax(x, -1)


@mistake
def sums_everything(x: Tensor, dim: int = -1) -> Tensor:
    """The whole tensor adds up to 1. Each slice along `dim` should do so by itself."""
    return torch.softmax(x.flatten(), 0).view_as(x)


@mistake
def sum_without_dim(x: Tensor, dim: int = -1) -> Tensor:
    """The sum runs over the whole tensor. Give it `dim`, as you do the maximum."""
    return _powers(x, dim) / _powers(x, dim).sum()


@mistake
def no_keepdim(x: Tensor, dim: int = -1) -> Tensor:
    """The maximum and the sum lose their axis, so they line up with the wrong values. Pass
    `keepdim=True` to both.
    """
    powers = (x - x.amax(dim)).exp()
    return powers / powers.sum(dim)


@mistake
def sum_without_keepdim(x: Tensor, dim: int = -1) -> Tensor:
    """The sum loses its axis, so values are divided by another slice's sum. Pass `keepdim=True`."""
    return _powers(x, dim) / _powers(x, dim).sum(dim)


@mistake
def maximum_without_keepdim(x: Tensor, dim: int = -1) -> Tensor:
    """The maximum loses its axis, so values are shifted by another slice's maximum. Pass
    `keepdim=True`.
    """
    return _normalised(x - x.amax(dim), dim)


@mistake
def shift_above_only(x: Tensor, dim: int = -1) -> Tensor:
    """The maximum is subtracted in the numerator only. It cancels only if the sum uses the same
    powers.
    """
    return _powers(x, dim) / x.exp().sum(dim, keepdim=True)


@mistake
def log_probabilities(x: Tensor, dim: int = -1) -> Tensor:
    """You return the logarithms of the probabilities. Apply `exp` to them."""
    return torch.log_softmax(x, dim)


@mistake
def shifts_by_the_absolute_value(x: Tensor, dim: int = -1) -> Tensor:
    """You subtract the largest absolute value, so very negative scores underflow to 0 / 0. Subtract
    the maximum itself, with its sign.
    """
    return _normalised(x - x.abs().amax(dim, keepdim=True), dim)


@mistake
def divides_by_the_mean(x: Tensor, dim: int = -1) -> Tensor:
    """You divide by the mean of the powers. Only their sum makes a slice add up to 1."""
    return reference(x, dim) * x.shape[dim]


@mistake
def zero_taken_for_missing(x: Tensor, dim: int = -1) -> Tensor:
    """With `dim=0` you work along the last axis. 0 is false in `if` and `or`, but it is an axis."""
    return reference(x, dim or -1)

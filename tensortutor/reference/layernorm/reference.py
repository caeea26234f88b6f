import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import (
    mistake,
)


def reference(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    return F.layer_norm(x, x.shape[-1:], gamma, beta, eps)


def _centred(x: Tensor) -> Tensor:
    return x - x.mean(-1, keepdim=True)


def _variance(x: Tensor, correction: int = 0) -> Tensor:
    return x.var(-1, correction=correction, keepdim=True)


def _along(x: Tensor, axes: int | tuple[int, ...] | None, eps: float) -> Tensor:
    variance, mean = torch.var_mean(x, axes, correction=0, keepdim=True)
    return (x - mean) / (variance + eps).sqrt()


@mistake
def unbiased_variance(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """Your variance divides by D − 1, which is what `var` and `std` do by default. Pass
    `correction=0`.
    """
    return gamma * _centred(x) / (_variance(x, 1) + eps).sqrt() + beta


@mistake
def eps_outside_the_root(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """You add `eps` to the standard deviation. It is added to the variance, under the root."""
    return gamma * _centred(x) / (_variance(x).sqrt() + eps) + beta


@mistake
def std_plus_eps(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """`x.std() + eps` differs in two ways: `std` divides by D − 1 unless you pass `correction=0`,
    and `eps` belongs under the root.
    """
    return gamma * _centred(x) / (_variance(x, 1).sqrt() + eps) + beta


@mistake
def no_eps(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """`eps` is never added, so a nearly constant vector is blown up. Add it to the variance."""
    return reference(x, gamma, beta, 0)


@mistake
def fixed_eps(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """You always add 1e-5. Use the argument `eps`."""
    return reference(x, gamma, beta)


@mistake
def no_square_root(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """You divide by the variance. Divide by its square root."""
    return gamma * _centred(x) / (_variance(x) + eps) + beta


@mistake
def not_centred(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """The mean is never subtracted."""
    return gamma * x / (_variance(x) + eps).sqrt() + beta


@mistake
def over_the_batch(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """Your statistics run over the batch, as in batch norm. Layer norm takes them along the last
    axis.
    """
    return gamma * _along(x, 0, eps) + beta


@mistake
def over_everything(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """You take one mean and one variance for the whole tensor. Each vector along the last axis
    needs its own.
    """
    return gamma * _along(x, None, eps) + beta


@mistake
def along_axis_one(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """You normalise along axis 1, which holds the features only in a matrix. Use `dim=-1`."""
    return gamma * _along(x, 1, eps) + beta


@mistake
def no_keepdim(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """The mean and variance lose their axis, so they line up with the wrong values. Pass
    `keepdim=True`.
    """
    return gamma * (x - x.mean(-1)) / (x.var(-1, correction=0) + eps).sqrt() + beta


@mistake
def no_scale_or_shift(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """`gamma` and `beta` have no effect. Apply them after normalising."""
    return _along(x, -1, eps)


@mistake
def no_shift(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """`beta` is never added."""
    return gamma * _along(x, -1, eps)


@mistake
def shift_before_scale(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """You add `beta` and then multiply by `gamma`. The scale comes first."""
    return gamma * (_along(x, -1, eps) + beta)


@mistake
def detached_statistics(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """Your output is right, but the mean and variance are cut off from autograd. They depend on
    `x`, so the gradient must flow through them.
    """
    return (
        gamma * (x - x.detach().mean(-1, keepdim=True)) / (_variance(x.detach()) + eps).sqrt()
        + beta
    )


@mistake
def root_of_the_deviation(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """You take the root of the standard deviation, which is a root already. Use the variance."""
    return gamma * _centred(x) / (_variance(x).sqrt() + eps).sqrt() + beta


@mistake
def sums_the_squares(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """Your variance is the sum of the squared differences. Take their mean."""
    return gamma * _centred(x) / (_variance(x) * x.shape[-1] + eps).sqrt() + beta


@mistake
def variance_not_centred(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """Your variance is the mean of `x` squared. Subtract the mean before you square."""
    return gamma * _centred(x) / (x.square().mean(-1, keepdim=True) + eps).sqrt() + beta


@mistake
def multiplies_by_the_root(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """You multiply by the standard deviation. Divide by `sqrt`, or multiply by `rsqrt`."""
    return gamma * _centred(x) * (_variance(x) + eps).sqrt() + beta


@mistake
def missing_brackets(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """Only the mean is divided by the standard deviation. Put `x - mean` in brackets."""
    return gamma * (x - x.mean(-1, keepdim=True) / (_variance(x) + eps).sqrt()) + beta


@mistake
def eps_after_the_division(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """`eps` is added to the result. It is added to the variance, under the root."""
    return reference(x, gamma, beta, 0) + eps


@mistake
def over_all_but_the_batch(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """Your statistics run over every axis but the first. Take them along the last one only."""
    return gamma * _along(x, tuple(range(1, x.ndim)) or -1, eps) + beta


@mistake
def scale_and_shift_swapped(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """You multiply by `beta` and add `gamma`. `gamma` is the scale, and `beta` the shift."""
    return reference(x, beta, gamma, eps)

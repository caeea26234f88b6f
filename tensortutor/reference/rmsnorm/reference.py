import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import (
    mistake,
)


def reference(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    return F.rms_norm(x, x.shape[-1:], weight, eps)


def _mean_square(x: Tensor, axis: int | None = -1) -> Tensor:
    return x.square().mean(axis, keepdim=True)


@mistake
def subtracts_the_mean(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You subtract the mean, as layer norm does. RMS norm only rescales."""
    return F.layer_norm(x, x.shape[-1:], weight, eps=eps)


@mistake
def divides_by_the_deviation(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You divide by the standard deviation, which measures distance from the mean. The root mean
    square measures it from 0.
    """
    return weight * x / (x.var(-1, correction=0, keepdim=True) + eps).sqrt()


@mistake
def sums_the_squares(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You add up the squares, which gives the vector's length. Take their mean."""
    return weight * x / (_mean_square(x) * x.shape[-1] + eps).sqrt()


@mistake
def squares_the_mean(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You take the mean and then square it. Square first."""
    return weight * x / (x.mean(-1, keepdim=True).square() + eps).sqrt()


@mistake
def no_square_root(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You divide by the mean square. Divide by its root."""
    return weight * x / (_mean_square(x) + eps)


@mistake
def multiplies_by_the_root(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You multiply by the root mean square. Divide by it, or multiply by `rsqrt`."""
    return weight * x * (_mean_square(x) + eps).sqrt()


@mistake
def eps_outside_the_root(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You add `eps` after taking the root. It belongs under it."""
    return weight * x / (_mean_square(x).sqrt() + eps)


@mistake
def no_eps(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """`eps` is never added, so a vector of zeros would give 0 / 0."""
    return reference(x, weight, 0)


@mistake
def fixed_eps(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You always add 1e-6. Use the argument `eps`."""
    return reference(x, weight)


@mistake
def no_weight(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """`weight` has no effect. Multiply by it after normalising."""
    return F.rms_norm(x, x.shape[-1:], eps=eps)


@mistake
def weight_first(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You apply `weight` before normalising, which undoes its scale. It comes last."""
    return F.rms_norm(x * weight, x.shape[-1:], eps=eps)


@mistake
def over_everything(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You take one mean for the whole tensor. Each vector along the last axis needs its own."""
    return weight * x / (_mean_square(x, None) + eps).sqrt()


@mistake
def along_axis_one(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You normalise along axis 1, which holds the features only in a matrix. Use `dim=-1`."""
    return weight * x / (_mean_square(x, 1) + eps).sqrt()


@mistake
def no_keepdim(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """The mean loses its axis, so it lines up with the wrong values. Pass `keepdim=True`."""
    return weight * x / (x.square().mean(-1) + eps).sqrt()


@mistake
def divides_by_the_weight(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You divide by `weight`. Multiply by it."""
    return reference(x, 1 / weight, eps)


@mistake
def over_the_batch(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """Your mean runs over the batch. Take it along the last axis."""
    return weight * x / (_mean_square(x, 0) + eps).sqrt()


@mistake
def divides_by_the_length(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You divide by the vector's length. The root mean square is that over `sqrt(D)`, and `eps`
    belongs under its root.
    """
    return weight * x / (x.square().sum(-1, keepdim=True).sqrt() + eps)


@mistake
def unbiased_variance(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """`var` measures distance from the mean, and divides by D − 1. Take the mean of the squares."""
    return weight * x / (x.var(-1, keepdim=True) + eps).sqrt()


@mistake
def no_square(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """The values are never squared, so their mean can be negative, and its root NaN."""
    return weight * x / (x.mean(-1, keepdim=True) + eps).sqrt()


@mistake
def one_plus_weight(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You scale by `1 + weight`, as Gemma does. Here the scale is `weight` itself."""
    return reference(x, 1 + weight, eps)


@mistake
def adds_the_weight(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """You add `weight`. Multiply by it."""
    return F.rms_norm(x, x.shape[-1:], eps=eps) + weight

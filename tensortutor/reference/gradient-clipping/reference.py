import math

import torch
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    mistake,
)


def reference(parameters: list[Tensor], max_norm: float) -> float:
    return nn.utils.clip_grad_norm_(parameters, max_norm).item()


def _gradients(parameters: list[Tensor]) -> list[Tensor]:
    return [p.grad for p in parameters if p.grad is not None]


def _scale(parameters: list[Tensor], factor: Tensor | float) -> None:
    for gradient in _gradients(parameters):
        gradient.mul_(factor)


def _norm(parameters: list[Tensor]) -> float:
    return nn.utils.get_total_norm(_gradients(parameters)).item()


def _clip_as_if(norm: float, parameters: list[Tensor], max_norm: float) -> float:
    nn.utils.clip_grads_with_norm_(parameters, max_norm, torch.tensor(norm))
    return norm


@mistake
def clips_each_by_itself(parameters: list[Tensor], max_norm: float) -> float:
    """Each gradient is clipped by its own norm, which changes the direction of the step. Scale them
    all by one factor, from the total norm.
    """
    norm = _norm(parameters)
    for parameter in parameters:
        reference([parameter], max_norm)
    return norm


@mistake
def clamps_the_values(parameters: list[Tensor], max_norm: float) -> float:
    """You cut off each value at `max_norm`, which is clipping by value. Scale the whole gradient,
    so that its direction stays the same.
    """
    norm = _norm(parameters)
    nn.utils.clip_grad_value_(parameters, max_norm)
    return norm


@mistake
def adds_the_norms(parameters: list[Tensor], max_norm: float) -> float:
    """You add up the gradients' norms. Add up their squares, and take the root of that."""
    return _clip_as_if(sum(_norm([p]) for p in parameters), parameters, max_norm)


@mistake
def no_square_root(parameters: list[Tensor], max_norm: float) -> float:
    """You use the sum of the squares. The norm is its square root."""
    return _clip_as_if(_norm(parameters) ** 2, parameters, max_norm)


@mistake
def root_of_the_norms(parameters: list[Tensor], max_norm: float) -> float:
    """You take the root of the sum of the norms. Square each norm before you add."""
    return _clip_as_if(math.sqrt(sum(_norm([p]) for p in parameters)), parameters, max_norm)


@mistake
def norm_of_the_values(parameters: list[Tensor], max_norm: float) -> float:
    """You measure the parameters themselves. Their gradients are in `.grad`."""
    return _clip_as_if(nn.utils.get_total_norm(parameters).item(), parameters, max_norm)


@mistake
def always_scales(parameters: list[Tensor], max_norm: float) -> float:
    """Short gradients are stretched to `max_norm`. Scale only when the norm is over the limit."""
    norm = _norm(parameters)
    _scale(parameters, max_norm / (norm + 1e-6))
    return norm


@mistake
def always_divides(parameters: list[Tensor], max_norm: float) -> float:
    """Short gradients are stretched to `max_norm`, and a norm of 0 is divided by. Scale only when
    the norm is over the limit.
    """
    norm = _norm(parameters)
    _scale(parameters, torch.tensor(max_norm) / norm)
    return norm


@mistake
def clips_to_one(parameters: list[Tensor], max_norm: float) -> float:
    """A long gradient ends with norm 1. Multiply by `max_norm / norm`, so that it ends at the
    limit.
    """
    norm = _norm(parameters)
    return reference(parameters, 1) if norm > max_norm else norm


@mistake
def not_in_place(parameters: list[Tensor], max_norm: float) -> float:
    """The norm is right, but the gradients never change. Write into `p.grad`, with `mul_` for
    example.
    """
    return _norm(parameters)


@mistake
def returns_the_clipped_norm(parameters: list[Tensor], max_norm: float) -> float:
    """You return the norm after clipping. Return the one before: that is the one that shows a
    spike.
    """
    return min(reference(parameters, max_norm), max_norm)


@mistake
def scales_the_values(parameters: list[Tensor], max_norm: float) -> float:
    """You scale the parameters themselves. Scale their `.grad`."""
    norm = _norm(parameters)
    for parameter in parameters:
        parameter.data *= min(1, max_norm / (norm + 1e-6))
    return norm


@mistake
def factor_upside_down(parameters: list[Tensor], max_norm: float) -> float:
    """You multiply by `norm / max_norm`, so a long gradient grows. Turn the fraction over."""
    norm = _norm(parameters)
    _scale(parameters, max(1, norm / max_norm))
    return norm


@mistake
def scales_the_short_ones(parameters: list[Tensor], max_norm: float) -> float:
    """Short gradients are stretched, and long ones are left alone. Check your comparison, or use
    `min` for `max`.
    """
    norm = _norm(parameters)
    return always_scales(parameters, max_norm) if norm < max_norm else norm


@mistake
def squares_the_sum(parameters: list[Tensor], max_norm: float) -> float:
    """You add up a gradient's values and then square. Square first."""
    norm = math.hypot(*(g.sum().item() for g in _gradients(parameters)))
    return _clip_as_if(norm, parameters, max_norm)


@mistake
def mean_of_the_squares(parameters: list[Tensor], max_norm: float) -> float:
    """You average each gradient's squares. The norm adds them up."""
    norm = math.sqrt(sum(g.square().mean().item() for g in _gradients(parameters)))
    return _clip_as_if(norm, parameters, max_norm)


@mistake
def last_gradient_only(parameters: list[Tensor], max_norm: float) -> float:
    """Your norm is that of the last gradient alone. Add each one's squares to the total."""
    return _clip_as_if(_norm(parameters[-1:]), parameters, max_norm)


@mistake
def returns_the_factor(parameters: list[Tensor], max_norm: float) -> float:
    """You return the factor by which you scale. Return the norm."""
    return min(1.0, max_norm / (reference(parameters, max_norm) + 1e-6))


@mistake
def compares_with_one(parameters: list[Tensor], max_norm: float) -> float:
    """You scale whenever the norm is over 1. Compare it with `max_norm`."""
    norm = _norm(parameters)
    return always_scales(parameters, max_norm) if norm > 1 else norm


@mistake
def spectral_norm(parameters: list[Tensor], max_norm: float) -> float:
    """For a matrix, `torch.linalg.norm(g, 2)` is its largest singular value. Flatten it first."""
    norms = [torch.linalg.norm(g, 2 if g.ndim == 2 else None) for g in _gradients(parameters)]
    return _clip_as_if(math.hypot(*norms), parameters, max_norm)

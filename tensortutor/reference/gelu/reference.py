import math

import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import (
    alternative,
    mistake,
)

SLOPE, CUBIC = math.sqrt(2 / math.pi), 0.044715


def reference(x: Tensor) -> Tensor:
    return F.gelu(x)


@alternative
def approximation(x: Tensor) -> Tensor:
    return F.gelu(x, approximate="tanh")


def _through_tanh(x: Tensor, inner: Tensor) -> Tensor:
    return x / 2 * (1 + inner.tanh())


@mistake
def no_root_of_two(x: Tensor) -> Tensor:
    """`erf` is given `x` itself. For a standard normal number it needs `x / sqrt(2)`."""
    return x / 2 * (1 + x.erf())


@mistake
def divides_by_two(x: Tensor) -> Tensor:
    """`erf` is given `x / 2`. It needs `x / sqrt(2)`."""
    return x / 2 * (1 + (x / 2).erf())


@mistake
def times_root_of_two(x: Tensor) -> Tensor:
    """Inside `erf` you multiply by the square root of 2. Divide by it."""
    return x / 2 * (1 + (x * math.sqrt(2)).erf())


@mistake
def no_half(x: Tensor) -> Tensor:
    """Your values are twice too large. `1 + erf` runs from 0 to 2, so it must be halved."""
    return 2 * F.gelu(x)


@mistake
def no_plus_one(x: Tensor) -> Tensor:
    """`erf` runs from −1 to 1. Add 1 before you halve it, to get a probability."""
    return F.gelu(x) - x / 2


@mistake
def only_the_probability(x: Tensor) -> Tensor:
    """You return the probability Φ(x). GELU is `x` times that."""
    return (1 + (x / math.sqrt(2)).erf()) / 2


@mistake
def silu(x: Tensor) -> Tensor:
    """`x * sigmoid(x)` is SiLU, another activation. GELU weights `x` by the normal distribution's
    Φ.
    """
    return F.silu(x)


@mistake
def sigmoid_approximation(x: Tensor) -> Tensor:
    """`x * sigmoid(1.702 * x)` is a rougher approximation, off by up to 0.02. Use one of the two
    forms in the statement.
    """
    return x * torch.sigmoid(1.702 * x)


@mistake
def no_cubic_term(x: Tensor) -> Tensor:
    """The approximation lacks its term `0.044715 * x**3`."""
    return _through_tanh(x, SLOPE * x)


@mistake
def squares(x: Tensor) -> Tensor:
    """The approximation's second term has `x**3`, and yours has `x**2`."""
    return _through_tanh(x, SLOPE * (x + CUBIC * x**2))


@mistake
def factor_on_one_term(x: Tensor) -> Tensor:
    """`sqrt(2 / pi)` must multiply both terms inside `tanh`. Check your brackets."""
    return _through_tanh(x, SLOPE * x + CUBIC * x**3)


@mistake
def no_square_root(x: Tensor) -> Tensor:
    """The factor inside `tanh` is the square root of `2 / pi`, and you leave out the root."""
    return _through_tanh(x, SLOPE**2 * (x + CUBIC * x**3))


@mistake
def root_of_two_outside(x: Tensor) -> Tensor:
    """You divide the result of `erf` by the square root of 2. Divide its argument."""
    return x / 2 * (1 + x.erf() / math.sqrt(2))


@mistake
def subtracts_the_erf(x: Tensor) -> Tensor:
    """Negative values pass and positive ones vanish. Add `erf` to 1; do not subtract it."""
    return x - F.gelu(x)

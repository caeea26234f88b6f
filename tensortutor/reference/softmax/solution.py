"""Subtracting a number from every score multiplies the numerator and the denominator by the same
factor, so the result does not change. Taking that number to be the slice's maximum puts every power
between 0 and 1, with at least one equal to 1: nothing overflows, and the sum is never 0.
"""

from torch import Tensor


def my_softmax(x: Tensor, dim: int = -1) -> Tensor:
    powers = (x - x.amax(dim, keepdim=True)).exp()
    return powers / powers.sum(dim, keepdim=True)

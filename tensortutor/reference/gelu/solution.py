"""`erf(x / sqrt(2))` is the chance that a standard normal number lies between `-x` and `x`, with
the sign of `x`. Adding 1 and halving turns that into the chance that it lies below `x`. Unlike
ReLU, the result is smooth at 0, and slightly negative inputs still get a gradient.
"""

import math

import torch
from torch import Tensor


def my_gelu(x: Tensor) -> Tensor:
    probability = (1 + torch.erf(x / math.sqrt(2))) / 2
    return x * probability

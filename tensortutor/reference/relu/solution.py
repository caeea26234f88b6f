"""`x > 0` is a mask of the same shape as `x`, and `torch.where` uses it to choose each value from
`x` or from 0. Autograd sends the gradient only to the values that were chosen, which is ReLU's
derivative: 1 for positive inputs and 0 for the rest.
"""

import torch
from torch import Tensor


def relu(x: Tensor) -> Tensor:
    return torch.where(x > 0, x, 0.0)

"""With variance `2 / fan_in`, a sum over `fan_in` inputs doubles their mean square, and the ReLU
halves it again. `normal_` writes into the caller's tensor and returns it. Autograd refuses such a
write to a parameter, so it happens under `torch.no_grad()`.
"""

import math

import torch
from torch import Tensor


def kaiming_init(weight: Tensor) -> Tensor:
    fan_in = weight.shape[1]
    with torch.no_grad():
        return weight.normal_(0, math.sqrt(2 / fan_in))

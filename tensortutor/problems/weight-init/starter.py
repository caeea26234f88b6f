import math

import torch
from torch import Tensor


def kaiming_init(weight: Tensor) -> Tensor:
    """weight: (fan_out, fan_in). Fills it in place, and returns it."""
    raise NotImplementedError

import math

import torch
from torch import Tensor


def my_gelu(x: Tensor) -> Tensor:
    """x: any shape. Returns the same shape."""
    raise NotImplementedError

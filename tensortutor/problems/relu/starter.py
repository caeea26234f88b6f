import torch
from torch import Tensor


def relu(x: Tensor) -> Tensor:
    """x: any shape. Returns the same shape."""
    raise NotImplementedError

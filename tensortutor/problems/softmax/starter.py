import torch
from torch import Tensor


def my_softmax(x: Tensor, dim: int = -1) -> Tensor:
    """x: any shape. Returns the same shape, adding up to 1 along dim."""
    raise NotImplementedError

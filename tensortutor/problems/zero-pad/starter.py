import torch
from torch import Tensor


def zero_pad(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """x: (N, C, H, W). Returns (N, C, top + H + bottom, left + W + right)."""
    raise NotImplementedError

import torch
from torch import Tensor


def max_pool2d(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """x: (N, C, H, W). Returns (N, C, H_out, W_out)."""
    raise NotImplementedError

import torch
from torch import Tensor


def global_avg_pool(x: Tensor) -> Tensor:
    """x: (N, C, H, W). Returns (N, C)."""
    raise NotImplementedError

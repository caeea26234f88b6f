import torch
from torch import Tensor


def rms_norm(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    """x: (..., D), weight: (D,). Returns the shape of x."""
    raise NotImplementedError

import torch
from torch import Tensor


def my_layer_norm(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    """x: (..., D), gamma and beta: (D,). Returns the shape of x."""
    raise NotImplementedError

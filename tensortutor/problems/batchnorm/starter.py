import torch
from torch import Tensor


def my_batch_norm(
    x: Tensor,
    gamma: Tensor,
    beta: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    eps: float = 1e-5,
    momentum: float = 0.1,
    training: bool = True,
) -> Tensor:
    """x: (N, D), the other tensors: (D,). Returns (N, D)."""
    raise NotImplementedError

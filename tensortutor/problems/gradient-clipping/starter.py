import torch
from torch import Tensor


def clip_grad_norm(parameters: list[Tensor], max_norm: float) -> float:
    """Scales each p.grad in place. Returns the total norm before clipping."""
    raise NotImplementedError

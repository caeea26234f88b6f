import torch
from torch import Tensor


def cross_entropy_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """logits: (N, C), targets: (N,) class numbers. Returns the mean loss, with no axes."""
    raise NotImplementedError

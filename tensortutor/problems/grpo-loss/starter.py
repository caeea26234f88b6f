import torch
from torch import Tensor


def grpo_loss(logps: Tensor, rewards: Tensor, group_ids: Tensor, eps: float = 1e-5) -> Tensor:
    """Each tensor: (N,). Returns the mean loss, with no axes."""
    raise NotImplementedError

"""Within a group the advantages add up to zero, so the gradient moves probability from the worse
answers to the better ones, however hard the prompt is. A group whose answers all score alike
teaches nothing, and `eps` turns its 0 / 0 into 0. A mask works for any order and any ids.
"""

import torch
from torch import Tensor


def grpo_loss(logps: Tensor, rewards: Tensor, group_ids: Tensor, eps: float = 1e-5) -> Tensor:
    advantages = torch.zeros_like(logps)
    for group in group_ids.unique():
        members = group_ids == group
        spread, mean = torch.std_mean(rewards[members], correction=0)
        advantages[members] = (rewards[members] - mean) / (spread + eps)
    return -(advantages.detach() * logps).mean()

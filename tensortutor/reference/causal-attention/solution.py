"""Row `i` of the scores is a query and column `j` a key, so the future lies above the diagonal.

Those scores become minus infinity before the softmax. Their exponentials are then exactly 0, and
the remaining weights add up to 1 by themselves. The diagonal stays, so no row is ever empty.
"""

import math

import torch
from torch import Tensor


def causal_attention(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    positions = torch.arange(Q.shape[1], device=Q.device)
    is_future = positions[None, :] > positions[:, None]
    scores = Q @ K.transpose(-2, -1) / math.sqrt(Q.shape[-1])
    return scores.masked_fill(is_future, -math.inf).softmax(dim=-1) @ V

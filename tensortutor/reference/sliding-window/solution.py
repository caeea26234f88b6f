"""Broadcasting the positions against themselves gives the distance between each query and key.

Scores beyond the window become minus infinity, so the softmax shares all of the weight within it,
also where an end of the sequence cuts it short. This still computes every score. A fast kernel
computes only the band, and so takes time in proportion to `S * window_size`.
"""

import math

import torch
from torch import Tensor


def sliding_window_attention(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    positions = torch.arange(Q.shape[1], device=Q.device)
    distance = (positions[:, None] - positions[None, :]).abs()
    scores = Q @ K.transpose(-2, -1) / math.sqrt(Q.shape[-1])
    return scores.masked_fill(distance > window_size, -math.inf).softmax(dim=-1) @ V

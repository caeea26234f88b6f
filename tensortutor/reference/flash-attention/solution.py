"""A softmax is a ratio of two sums, and both can be collected a block at a time.

To keep `exp` in range, the sums are measured against the largest score so far. When that rises, one
factor converts everything collected before, and it cancels in the final division. On the first
block the factor is `exp(-inf)`, which is 0.

Only `block_size` × `block_size` scores exist at once. On a GPU they fit in on-chip memory, which is
where the speed comes from; these Python loops only show the arithmetic.
"""

import math

import torch
from torch import Tensor


def attend(queries: Tensor, K: Tensor, V: Tensor, block_size: int) -> Tensor:
    peak = torch.full_like(queries[..., :1], -math.inf)
    total = torch.zeros_like(peak)
    weighted = torch.zeros_like(queries)
    for keys, values in zip(K.split(block_size, dim=1), V.split(block_size, dim=1), strict=True):
        scores = queries @ keys.transpose(-2, -1) / math.sqrt(keys.shape[-1])
        new_peak = torch.maximum(peak, scores.amax(dim=-1, keepdim=True))
        shrink, weights = (peak - new_peak).exp(), (scores - new_peak).exp()
        total = shrink * total + weights.sum(dim=-1, keepdim=True)
        weighted = shrink * weighted + weights @ values
        peak = new_peak
    return weighted / total


def flash_attention(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    blocks = [attend(queries, K, V, block_size) for queries in Q.split(block_size, dim=1)]
    return torch.cat(blocks, dim=1)

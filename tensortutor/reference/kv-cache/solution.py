"""Only the new tokens are projected. Their keys and values are appended to the cache, and queries
are never stored, because an old token's output is not needed again.

The new tokens hold the last `S` of the positions, so comparing positions gives the right mask
whether there is no cache, one new token or several. Each generated token now costs one row of
scores, where it would have cost the whole square.
"""

import math

import torch
from torch import Tensor, nn

Cache = tuple[Tensor, Tensor]


class KVCacheAttention(nn.Module):
    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__()
        self.num_heads = num_heads
        self.to_qkv = nn.Linear(d_model, 3 * d_model)
        self.to_output = nn.Linear(d_model, d_model)

    def forward(self, x: Tensor, cache: Cache | None = None) -> tuple[Tensor, Cache]:
        # Each of the three is (B, H, S, d_k).
        q, k, v = self.to_qkv(x).unflatten(-1, (3, self.num_heads, -1)).permute(2, 0, 3, 1, 4)
        if cache is not None:
            old_k, old_v = cache
            k, v = torch.cat([old_k, k], dim=2), torch.cat([old_v, v], dim=2)
        positions = torch.arange(k.shape[2], device=x.device)
        is_future = positions > positions[-x.shape[1] :, None]
        scores = q @ k.transpose(-2, -1) / math.sqrt(q.shape[-1])
        heads = scores.masked_fill(is_future, -math.inf).softmax(dim=-1) @ v
        return self.to_output(heads.transpose(1, 2).flatten(2)), (k, v)

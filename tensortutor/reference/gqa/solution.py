"""The query heads are viewed as `(G, H / G)`: which group, and which member of it.

The keys and values get the same layout with a single member, so broadcasting shares them within
each group. `repeat_interleave` along the heads gives the same result. Either way a cache needs to
hold only `G` heads, which is the point.
"""

import math

import torch
from torch import Tensor, nn


class GroupQueryAttention(nn.Module):
    def __init__(self, d_model: int, num_heads: int, num_kv_heads: int) -> None:
        super().__init__()
        self.groups, self.d_k = num_kv_heads, d_model // num_heads
        self.W_q, self.W_o = (nn.Linear(d_model, d_model) for _ in range(2))
        self.W_k, self.W_v = (nn.Linear(d_model, self.groups * self.d_k) for _ in range(2))

    def split(self, x: Tensor) -> Tensor:
        """From (B, S, features) to (B, G, members, S, d_k)."""
        return torch.unflatten(x, -1, (self.groups, -1, self.d_k)).movedim(1, 3)

    def forward(self, x: Tensor) -> Tensor:
        q, k, v = self.split(self.W_q(x)), self.split(self.W_k(x)), self.split(self.W_v(x))
        scores = q @ k.transpose(-2, -1) / math.sqrt(self.d_k)
        heads = scores.softmax(dim=-1) @ v
        output: Tensor = self.W_o(heads.movedim(3, 1).flatten(2))
        return output

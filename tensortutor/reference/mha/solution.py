"""One linear layer computes the queries of all heads at once, and likewise the keys and values.

Cutting the features into `(H, d_k)` and moving `H` next to the batch axis lets a single matrix
product serve every head. The same two steps in reverse put the heads side by side again, and `W_o`
mixes them. The number of heads changes nothing about the number of parameters.
"""

import math

import torch
from torch import Tensor, nn


class MultiHeadAttention(nn.Module):
    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__()
        self.num_heads = num_heads
        self.W_q, self.W_k, self.W_v, self.W_o = (nn.Linear(d_model, d_model) for _ in range(4))

    def split(self, x: Tensor) -> Tensor:
        """From (B, S, d_model) to (B, H, S, d_k)."""
        return torch.unflatten(x, -1, (self.num_heads, -1)).transpose(1, 2)

    def forward(self, Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
        q, k, v = self.split(self.W_q(Q)), self.split(self.W_k(K)), self.split(self.W_v(V))
        scores = q @ k.transpose(-2, -1) / math.sqrt(q.shape[-1])
        heads = scores.softmax(dim=-1) @ v
        output: Tensor = self.W_o(heads.transpose(1, 2).flatten(2))
        return output

"""Both branches read a normalised copy of `x` and add their result to `x` itself.

So there is a path from the first block to the last with nothing but additions on it, and gradients
reach every depth, as in a residual network. One linear layer of three times the width makes the
queries, keys and values together.
"""

import math

import torch
from torch import Tensor, nn


class CausalSelfAttention(nn.Module):
    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__()
        self.num_heads = num_heads
        self.to_qkv = nn.Linear(d_model, 3 * d_model)
        self.to_output = nn.Linear(d_model, d_model)

    def forward(self, x: Tensor) -> Tensor:
        # Each of the three is (B, H, S, d_k).
        q, k, v = self.to_qkv(x).unflatten(-1, (3, self.num_heads, -1)).permute(2, 0, 3, 1, 4)
        scores = q @ k.transpose(-2, -1) / math.sqrt(q.shape[-1])
        is_future = torch.ones_like(scores, dtype=torch.bool).triu(1)
        heads = scores.masked_fill(is_future, -math.inf).softmax(dim=-1) @ v
        output: Tensor = self.to_output(heads.transpose(1, 2).flatten(2))
        return output


class GPT2Block(nn.Module):
    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__()
        self.ln1 = nn.LayerNorm(d_model)
        self.attention = CausalSelfAttention(d_model, num_heads)
        self.ln2 = nn.LayerNorm(d_model)
        hidden = 4 * d_model
        self.mlp = nn.Sequential(nn.Linear(d_model, hidden), nn.GELU(), nn.Linear(hidden, d_model))

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attention(self.ln1(x))
        output: Tensor = x + self.mlp(self.ln2(x))
        return output

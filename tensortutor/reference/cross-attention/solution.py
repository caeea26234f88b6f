"""The keys and values come from the same tensor, so one layer of twice the width makes both.

In the `einsum` strings, `q` runs over the queries and `k` over the keys. The second product sums
`k` away, which is why the result has the length of `x_q` however long `x_kv` is.
"""

import math

import torch
from torch import Tensor, nn


class MultiHeadCrossAttention(nn.Module):
    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__()
        self.num_heads = num_heads
        self.to_queries = nn.Linear(d_model, d_model)
        self.to_keys_and_values = nn.Linear(d_model, 2 * d_model)
        self.to_output = nn.Linear(d_model, d_model)

    def forward(self, x_q: Tensor, x_kv: Tensor) -> Tensor:
        q = self.to_queries(x_q).unflatten(-1, (self.num_heads, -1))
        k, v = self.to_keys_and_values(x_kv).unflatten(-1, (2, self.num_heads, -1)).unbind(2)
        scores = torch.einsum("bqhd,bkhd->bhqk", q, k) / math.sqrt(q.shape[-1])
        heads = torch.einsum("bhqk,bkhd->bqhd", scores.softmax(dim=-1), v)
        output: Tensor = self.to_output(heads.flatten(2))
        return output

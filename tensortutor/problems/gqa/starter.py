import math

import torch
from torch import Tensor, nn


class GroupQueryAttention(nn.Module):
    def __init__(self, d_model: int, num_heads: int, num_kv_heads: int) -> None:
        super().__init__()
        # Create self.W_q, self.W_k, self.W_v and self.W_o.

    def forward(self, x: Tensor) -> Tensor:
        """x: (B, S, d_model). Returns the same shape."""
        raise NotImplementedError

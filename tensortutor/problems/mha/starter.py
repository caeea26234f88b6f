import math

import torch
from torch import Tensor, nn


class MultiHeadAttention(nn.Module):
    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__()
        # Create self.W_q, self.W_k, self.W_v and self.W_o.

    def forward(self, Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
        """Q: (B, S_q, d_model), K and V: (B, S_k, d_model). Returns (B, S_q, d_model)."""
        raise NotImplementedError

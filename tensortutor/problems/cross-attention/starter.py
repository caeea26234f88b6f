import math

import torch
from torch import Tensor, nn


class MultiHeadCrossAttention(nn.Module):
    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__()

    def forward(self, x_q: Tensor, x_kv: Tensor) -> Tensor:
        """x_q: (B, S_q, d_model), x_kv: (B, S_kv, d_model). Returns (B, S_q, d_model)."""
        raise NotImplementedError

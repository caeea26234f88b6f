import math

import torch
from torch import Tensor, nn


class GPT2Block(nn.Module):
    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__()
        # Create self.ln1, the attention's layers, self.ln2 and self.mlp.

    def forward(self, x: Tensor) -> Tensor:
        """x: (B, S, d_model). Returns the same shape."""
        raise NotImplementedError

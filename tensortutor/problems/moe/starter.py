import torch
from torch import Tensor, nn


class MixtureOfExperts(nn.Module):
    def __init__(self, d_model: int, d_ff: int, num_experts: int, top_k: int = 2) -> None:
        super().__init__()
        # Create self.router and self.experts.

    def forward(self, x: Tensor) -> Tensor:
        """x: (B, S, d_model). Returns the same shape."""
        raise NotImplementedError

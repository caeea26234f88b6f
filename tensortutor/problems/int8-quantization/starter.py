import torch
from torch import Tensor, nn


class Int8Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        # Create self.weight_int8 and self.scale.

    def forward(self, x: Tensor) -> Tensor:
        """x: (..., in). Returns (..., out)."""
        raise NotImplementedError

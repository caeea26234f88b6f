import torch
from torch import Tensor, nn


class MyDropout(nn.Module):
    def __init__(self, p: float = 0.5) -> None:
        super().__init__()

    def forward(self, x: Tensor) -> Tensor:
        """x: any shape. Returns the same shape."""
        raise NotImplementedError

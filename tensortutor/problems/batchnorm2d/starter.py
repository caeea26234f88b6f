import torch
from torch import Tensor, nn


class MyBatchNorm2d(nn.Module):
    def __init__(self, num_features: int, eps: float = 1e-5, momentum: float = 0.1) -> None:
        super().__init__()

    def forward(self, x: Tensor) -> Tensor:
        """x: (N, num_features, H, W). Returns the same shape."""
        raise NotImplementedError

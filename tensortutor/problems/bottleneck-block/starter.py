import torch
import torch.nn.functional as F
from torch import Tensor, nn


class BottleneckBlock(nn.Module):
    def __init__(self, in_channels: int, width: int, stride: int = 1) -> None:
        super().__init__()

    def forward(self, x: Tensor) -> Tensor:
        """x: (N, in_channels, H, W). Returns (N, 4 * width, H_out, W_out)."""
        raise NotImplementedError

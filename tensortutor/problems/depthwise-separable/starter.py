import torch
import torch.nn.functional as F
from torch import Tensor, nn


class DepthwiseSeparable(nn.Module):
    def __init__(
        self, in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1
    ) -> None:
        super().__init__()

    def forward(self, x: Tensor) -> Tensor:
        """x: (N, in_channels, H, W). Returns (N, out_channels, H_out, W_out)."""
        raise NotImplementedError

"""The 3×3 convolution runs on a quarter of the output's channels, where it has a sixteenth of the
weights. It carries the stride, since a strided 1×1 convolution would skip pixels altogether. As in
the basic block, the main path ends without a ReLU, and the shortcut has layers only when the shape
changes.
"""

import torch.nn.functional as F
from torch import Tensor, nn


def conv_and_norm(in_channels: int, out_channels: int, kernel: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(in_channels, out_channels, kernel, stride, padding=kernel // 2, bias=False),
        nn.BatchNorm2d(out_channels),
    )


class BottleneckBlock(nn.Module):
    def __init__(self, in_channels: int, width: int, stride: int = 1) -> None:
        super().__init__()
        out_channels = 4 * width
        self.main = nn.Sequential(
            conv_and_norm(in_channels, width, 1),
            nn.ReLU(),
            conv_and_norm(width, width, 3, stride),
            nn.ReLU(),
            conv_and_norm(width, out_channels, 1),
        )
        self.shortcut: nn.Module = nn.Identity()
        if stride != 1 or in_channels != out_channels:
            self.shortcut = conv_and_norm(in_channels, out_channels, 1, stride)

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(self.main(x) + self.shortcut(x))

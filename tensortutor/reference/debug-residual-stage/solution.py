"""`[Block(channels)] * depth` builds one block and lists it `depth` times, so the stage had one set
of weights and one set of running statistics. A comprehension builds a new block each time. And
`forward` overwrote `x` before the sum, so the skip connection bypassed only the second convolution.
Neither bug changes a shape: count the parameters, and test a case whose answer you know.
"""

import torch.nn.functional as F
from torch import Tensor, nn


class Block(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(channels, channels, 3, padding=1, bias=False)
        self.norm1 = nn.BatchNorm2d(channels)
        self.conv2 = nn.Conv2d(channels, channels, 3, padding=1, bias=False)
        self.norm2 = nn.BatchNorm2d(channels)

    def forward(self, x: Tensor) -> Tensor:
        inner = F.relu(self.norm1(self.conv1(x)))
        residual = self.norm2(self.conv2(inner))
        return F.relu(residual + x)


class ResidualStage(nn.Module):
    def __init__(self, channels: int, depth: int = 2) -> None:
        super().__init__()
        self.blocks = nn.ModuleList([Block(channels) for _ in range(depth)])

    def forward(self, x: Tensor) -> Tensor:
        for block in self.blocks:
            x = block(x)
        return x

"""With `groups=in_channels`, each filter reads one channel, so the first convolution looks at
neighbours but never mixes channels. The 1×1 convolution mixes channels but never looks at
neighbours. Together they have `in_channels * (kernel**2 + out_channels)` weights, where a plain
convolution has `in_channels * kernel**2 * out_channels`.
"""

from torch import Tensor, nn


class DepthwiseSeparable(nn.Module):
    def __init__(
        self, in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1
    ) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(
                in_channels,
                in_channels,
                kernel,
                stride,
                kernel // 2,
                groups=in_channels,
                bias=False,
            ),
            nn.BatchNorm2d(in_channels),
            nn.ReLU(),
            nn.Conv2d(in_channels, out_channels, 1, bias=False),
            nn.BatchNorm2d(out_channels),
            nn.ReLU(),
        )

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.layers(x)
        return output

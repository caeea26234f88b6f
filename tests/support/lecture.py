"""The lecture's networks in PyTorch, a part for each row of the lessons' tables."""

from copy import deepcopy

import torch
from torch import nn


def normed(channels, filters, size, stride):
    convolution = nn.Conv2d(channels, filters, size, stride, size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(filters))


class ResidualBlock(nn.Module):
    def __init__(self, channels, filters, stride):
        super().__init__()
        self.first, self.second = (
            normed(channels, filters, 3, stride),
            normed(filters, filters, 3, 1),
        )
        same = stride == 1 and channels == filters
        self.shortcut = nn.Identity() if same else normed(channels, filters, 1, stride)

    def forward(self, x):
        return (self.second(self.first(x).relu()) + self.shortcut(x)).relu()


def small_cnn():
    first, second = (
        nn.Sequential(nn.Conv2d(*sizes, 3, padding=1), nn.ReLU()) for sizes in ((1, 8), (8, 16))
    )
    return nn.Sequential(
        first, nn.MaxPool2d(2), second, nn.MaxPool2d(2), nn.Flatten(), nn.Linear(784, 10)
    )


def mini_resnet():
    return nn.Sequential(
        nn.Sequential(normed(3, 32, 3, 1), nn.ReLU()),
        ResidualBlock(32, 64, 2),
        ResidualBlock(64, 128, 2),
        nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten()),
        nn.Linear(128, 10),
    )


def receptive_field(model, channels, side=48):
    """Measured: the number of input rows that can change one output near the centre."""
    model = deepcopy(model).double().eval().requires_grad_(False)
    for parameter in model.parameters():
        parameter.fill_(parameter.dim() > 1 or 0.5)
    # Image i is zero but for row i, and the last is all zero.
    images = torch.eye(side + 1, side).double()[:, None, :, None].expand(-1, channels, -1, 8)
    outputs = model(images)
    centre = outputs[:, 0, outputs.shape[2] // 2, 0]
    return int((centre > centre[-1]).sum())

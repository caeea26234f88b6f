"""Padding 1 lets each 3×3 convolution keep the size, so only the two poolings shrink the image:
28 to 14 to 7. That leaves 16 · 7 · 7 = 784 features for the linear layer, which holds most of the
9,098 parameters. Nothing follows it, because the loss expects logits.
"""

import torch.nn.functional as F
from torch import Tensor, nn


class SmallCNN(nn.Module):
    def __init__(self, num_classes: int = 10) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(1, 8, kernel_size=3, padding=1)
        self.conv2 = nn.Conv2d(8, 16, kernel_size=3, padding=1)
        self.head = nn.Linear(16 * 7 * 7, num_classes)

    def forward(self, x: Tensor) -> Tensor:
        x = F.max_pool2d(F.relu(self.conv1(x)), 2)
        x = F.max_pool2d(F.relu(self.conv2(x)), 2)
        logits: Tensor = self.head(x.flatten(1))
        return logits

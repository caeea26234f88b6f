import torch
import torch.nn.functional as F
from torch import Tensor, nn


class SmallCNN(nn.Module):
    def __init__(self, num_classes: int = 10) -> None:
        super().__init__()

    def forward(self, x: Tensor) -> Tensor:
        """x: (N, 1, 28, 28). Returns logits, (N, num_classes)."""
        raise NotImplementedError

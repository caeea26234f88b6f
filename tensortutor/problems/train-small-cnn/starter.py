import torch
import torch.nn.functional as F
from torch import Tensor, nn


def train(model: nn.Module, images: Tensor, labels: Tensor) -> None:
    """images: (N, 1, 28, 28), labels: (N,). Changes the model's weights in place."""
    raise NotImplementedError

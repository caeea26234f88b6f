import torch
from torch import Tensor


class SimpleLinear:
    def __init__(self, in_features: int, out_features: int) -> None:
        """Creates self.weight, (out_features, in_features), and self.bias, (out_features,)."""
        raise NotImplementedError

    def forward(self, x: Tensor) -> Tensor:
        """x: (..., in_features). Returns (..., out_features)."""
        raise NotImplementedError

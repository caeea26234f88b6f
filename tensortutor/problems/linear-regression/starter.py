import torch
from torch import Tensor, nn


class LinearRegression:
    """X: (N, D), y: (N,). Each method returns (w, b), with shapes (D,) and ()."""

    def closed_form(self, X: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        raise NotImplementedError

    def gradient_descent(
        self, X: Tensor, y: Tensor, lr: float = 0.01, steps: int = 1000
    ) -> tuple[Tensor, Tensor]:
        raise NotImplementedError

    def nn_linear(
        self, X: Tensor, y: Tensor, lr: float = 0.01, steps: int = 1000
    ) -> tuple[Tensor, Tensor]:
        raise NotImplementedError

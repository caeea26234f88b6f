"""All three methods find the same minimum. The closed form gets there in one go, but exists only
for a model this simple; `lstsq` is more accurate than inverting a matrix. Gradient descent needs
only the gradient. The last method is the same descent with autograd supplying that gradient, and is
the loop that trains every other network.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class LinearRegression:
    def closed_form(self, X: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        with_ones = torch.cat([X, torch.ones(len(X), 1)], dim=1)
        solution = torch.linalg.lstsq(with_ones, y).solution
        return solution[:-1], solution[-1]

    def gradient_descent(
        self, X: Tensor, y: Tensor, lr: float = 0.01, steps: int = 1000
    ) -> tuple[Tensor, Tensor]:
        w, b = torch.zeros(X.shape[1]), torch.zeros(())
        for _ in range(steps):
            errors = X @ w + b - y
            w -= lr * 2 * (X.T @ errors) / len(X)
            b -= lr * 2 * errors.mean()
        return w, b

    def nn_linear(
        self, X: Tensor, y: Tensor, lr: float = 0.01, steps: int = 1000
    ) -> tuple[Tensor, Tensor]:
        layer = nn.Linear(X.shape[1], 1)
        descent = torch.optim.SGD(layer.parameters(), lr=lr)
        for _ in range(steps):
            descent.zero_grad()
            F.mse_loss(layer(X).squeeze(1), y).backward()
            descent.step()
        return layer.weight.detach()[0], layer.bias.detach()[0]

"""The two modes differ only in where the mean and variance come from. In training they are part of
the computation, so the gradient flows through them; the running update is bookkeeping, so it
happens under `torch.no_grad()`. `a.lerp_(b, m)` overwrites `a` with `(1 - m) * a + m * b`. As in
PyTorch, the output divides the variance by N, and the running estimate by N − 1.
"""

import torch
from torch import Tensor


def my_batch_norm(
    x: Tensor,
    gamma: Tensor,
    beta: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    eps: float = 1e-5,
    momentum: float = 0.1,
    training: bool = True,
) -> Tensor:
    if training:
        mean, variance = x.mean(dim=0), x.var(dim=0, correction=0)
        with torch.no_grad():
            running_mean.lerp_(mean, momentum)
            running_var.lerp_(x.var(dim=0), momentum)
    else:
        mean, variance = running_mean, running_var
    return gamma * (x - mean) / torch.sqrt(variance + eps) + beta

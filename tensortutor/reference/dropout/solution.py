"""A uniform number is at least `p` with probability `1 - p`, so the mask keeps that share of the
values, and dividing by `1 - p` restores the expected value. Because training does the scaling, eval
mode has nothing left to do. The gradient passes through the same mask and the same factor.
"""

import torch
from torch import Tensor, nn


class MyDropout(nn.Module):
    def __init__(self, p: float = 0.5) -> None:
        super().__init__()
        self.p = p

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        kept = torch.rand_like(x) >= self.p
        return x * kept / (1 - self.p)

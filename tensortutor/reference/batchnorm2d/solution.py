"""A channel's statistics come from all of its values, across images and pixels. In training they
are part of the computation, so the gradient flows through them. The running statistics are only a
record, kept under `no_grad`; they estimate the variance of all the data, hence the unbiased
formula. Eval mode uses that record, so that an image's output no longer depends on the rest of its
batch.
"""

import torch
from torch import Tensor, nn


class MyBatchNorm2d(nn.Module):
    running_mean: Tensor
    running_var: Tensor

    def __init__(self, num_features: int, eps: float = 1e-5, momentum: float = 0.1) -> None:
        super().__init__()
        self.eps, self.momentum = eps, momentum
        self.weight = nn.Parameter(torch.ones(num_features))
        self.bias = nn.Parameter(torch.zeros(num_features))
        self.register_buffer("running_mean", torch.zeros(num_features))
        self.register_buffer("running_var", torch.ones(num_features))

    def forward(self, x: Tensor) -> Tensor:
        if self.training:
            mean, variance = x.mean(dim=(0, 2, 3)), x.var(dim=(0, 2, 3), correction=0)
            with torch.no_grad():
                self.running_mean.lerp_(mean, self.momentum)
                self.running_var.lerp_(x.var(dim=(0, 2, 3)), self.momentum)
        else:
            mean, variance = self.running_mean, self.running_var
        normalised = (x - mean.view(-1, 1, 1)) / torch.sqrt(variance.view(-1, 1, 1) + self.eps)
        return normalised * self.weight.view(-1, 1, 1) + self.bias.view(-1, 1, 1)

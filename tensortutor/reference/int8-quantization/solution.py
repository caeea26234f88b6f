"""The scale maps each row's largest magnitude to 127, so the integers need no clamping, and no
weight is off by more than half a step.

A scale is constant along its row, so it can be applied to the output: one multiplication for each
output in place of one for each weight. Buffers are saved and moved with the module, but an
optimiser never sees them.
"""

import torch
from torch import Tensor, nn


class Int8Linear(nn.Module):
    weight_int8: Tensor
    scale: Tensor
    bias: Tensor | None

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        step = weight.detach().abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
        self.register_buffer("scale", step)
        self.register_buffer("weight_int8", (weight / step).round().to(torch.int8))
        self.register_buffer("bias", bias)

    def forward(self, x: Tensor) -> Tensor:
        y = (x @ self.weight_int8.to(x.dtype).T) * self.scale.flatten()
        return y if self.bias is None else y + self.bias

"""With `lora_B` at zero the layer starts as the pretrained one, and with `lora_A` random, `lora_B`
gets a gradient from the first step. Multiplying `x` by one thin matrix after the other never forms
the full-size product. Freezing stops the gradients for the base weights, but gradients still pass
through them to `x`.
"""

import math

import torch
from torch import Tensor, nn


class LoRALinear(nn.Module):
    def __init__(self, in_features: int, out_features: int, rank: int, alpha: float = 1.0) -> None:
        super().__init__()
        self.linear = nn.Linear(in_features, out_features).requires_grad_(False)
        self.lora_A = nn.Parameter(torch.randn(rank, in_features) / math.sqrt(in_features))
        self.lora_B = nn.Parameter(torch.zeros(out_features, rank))
        self.scale = alpha / rank

    def forward(self, x: Tensor) -> Tensor:
        narrow = x @ self.lora_A.T
        frozen: Tensor = self.linear(x)
        return frozen + self.scale * (narrow @ self.lora_B.T)

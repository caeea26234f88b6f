"""Row `i` of the weight holds the weights of output `i`, so the product needs the transpose. `@`
carries any leading axes along, and the bias broadcasts over them. Dividing by the square root of
`in_features` gives the outputs about the variance of the inputs. That is done before
`requires_grad_()`, so that the stored tensor is a leaf.
"""

import math

import torch
from torch import Tensor


class SimpleLinear:
    def __init__(self, in_features: int, out_features: int) -> None:
        weight = torch.randn(out_features, in_features) / math.sqrt(in_features)
        self.weight = weight.requires_grad_()
        self.bias = torch.zeros(out_features, requires_grad=True)

    def forward(self, x: Tensor) -> Tensor:
        return x @ self.weight.T + self.bias

"""Every step uses the same weights, so a sequence is a deep network whose layers are all alike.
Going back one step multiplies the gradient by `weight_hh` and by the slope of `tanh`, which is at
most 1. Over many steps that product tends to vanish or explode, which is what the gated cells were
designed to avoid.
"""

import torch
from torch import Tensor


def rnn_cell(
    x: Tensor, h: Tensor, weight_ih: Tensor, weight_hh: Tensor, bias_ih: Tensor, bias_hh: Tensor
) -> Tensor:
    return torch.tanh(x @ weight_ih.T + bias_ih + h @ weight_hh.T + bias_hh)

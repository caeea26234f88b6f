"""The new state is a weighted mean of the old one and the candidate. While `z` is near 1, the state
and its gradient pass through a step almost unchanged, as an LSTM's cell state does. Applying the
reset gate after the product means that all three of the state's blocks come from one matrix
product.
"""

import torch
import torch.nn.functional as F
from torch import Tensor


def gru_cell(
    x: Tensor, h: Tensor, weight_ih: Tensor, weight_hh: Tensor, bias_ih: Tensor, bias_hh: Tensor
) -> Tensor:
    x_r, x_z, x_n = F.linear(x, weight_ih, bias_ih).chunk(3, dim=1)
    h_r, h_z, h_n = F.linear(h, weight_hh, bias_hh).chunk(3, dim=1)
    reset, update = torch.sigmoid(x_r + h_r), torch.sigmoid(x_z + h_z)
    candidate = torch.tanh(x_n + reset * h_n)
    return (1 - update) * candidate + update * h

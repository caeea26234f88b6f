import torch
import torch.nn.functional as F
from torch import Tensor


def rnn_cell(
    x: Tensor, h: Tensor, weight_ih: Tensor, weight_hh: Tensor, bias_ih: Tensor, bias_hh: Tensor
) -> Tensor:
    """x: (N, D), h: (N, H), weights: (H, D) and (H, H), biases: (H,). Returns (N, H)."""
    raise NotImplementedError

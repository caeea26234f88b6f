import torch
import torch.nn.functional as F
from torch import Tensor


def gru_cell(
    x: Tensor, h: Tensor, weight_ih: Tensor, weight_hh: Tensor, bias_ih: Tensor, bias_hh: Tensor
) -> Tensor:
    """x: (N, D), h: (N, H), weights: (3H, D) and (3H, H), biases: (3H,). Returns (N, H)."""
    raise NotImplementedError

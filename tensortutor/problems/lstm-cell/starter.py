import torch
import torch.nn.functional as F
from torch import Tensor


def lstm_cell(
    x: Tensor,
    state: tuple[Tensor, Tensor],
    weight_ih: Tensor,
    weight_hh: Tensor,
    bias_ih: Tensor,
    bias_hh: Tensor,
) -> tuple[Tensor, Tensor]:
    """x: (N, D), state: (h, c), each (N, H). Returns the new (h, c)."""
    raise NotImplementedError

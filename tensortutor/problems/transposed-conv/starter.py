import torch
import torch.nn.functional as F
from torch import Tensor


def conv_transpose2d(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """x: (N, C, H, W), weight: (C, F, Kh, Kw), bias: (F,). Returns (N, F, H_out, W_out)."""
    raise NotImplementedError

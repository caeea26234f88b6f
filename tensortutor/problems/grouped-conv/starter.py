import torch
import torch.nn.functional as F
from torch import Tensor


def grouped_conv2d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """x: (N, C, H, W), weight: (F, C // groups, Kh, Kw). Returns (N, F, H_out, W_out)."""
    raise NotImplementedError

import torch
import torch.nn.functional as F
from torch import Tensor


def im2col(x: Tensor, kernel: tuple[int, int], stride: int = 1, padding: int = 0) -> Tensor:
    """x: (N, C, H, W), kernel: (Kh, Kw). Returns (N, C * Kh * Kw, H_out * W_out)."""
    raise NotImplementedError

import torch
import torch.nn.functional as F
from torch import Tensor


def max_pool2d_backward(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """grad_output: (N, C, H_out, W_out), x: (N, C, H, W). Returns (N, C, H, W)."""
    raise NotImplementedError

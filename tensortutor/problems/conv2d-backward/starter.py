import torch
import torch.nn.functional as F
from torch import Tensor


def conv2d_backward(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> tuple[Tensor, Tensor, Tensor]:
    """grad_output: (N, F, H_out, W_out), x: (N, C, H, W), weight: (F, C, Kh, Kw).

    Returns grad_x, grad_weight and grad_bias.
    """
    raise NotImplementedError

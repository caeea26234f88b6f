import torch
import torch.nn.functional as F
from torch import Tensor


def matmul_conv2d(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """x: (N, C, H, W), weight: (F, C, Kh, Kw), bias: (F,). Returns (N, F, H_out, W_out)."""
    filters, _, kernel_height, kernel_width = weight.shape
    padded = F.pad(x, (padding, padding))
    windows = padded.unfold(2, kernel_height, stride).unfold(3, kernel_width, stride)
    images, _, rows, columns = windows.shape[:4]
    patches = windows.permute(0, 2, 3, 1, 4, 5).flatten(3)
    output = patches @ weight.flatten(1).T + bias
    return output.reshape(images, filters, rows, columns)

"""The loop visits the same windows as the forward pass. There, a window and the weights were
multiplied, so here each gets the output's gradient times the other. Both add up: the weights
because every window shares them, the pixels because windows overlap. The padding is a constant, so
its gradient is cropped away.
"""

import torch
import torch.nn.functional as F
from torch import Tensor


def conv2d_backward(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> tuple[Tensor, Tensor, Tensor]:
    height, width = x.shape[2:]
    kernel_height, kernel_width = weight.shape[2:]
    padded = F.pad(x, (padding, padding, padding, padding))
    grad_padded, grad_weight = torch.zeros_like(padded), torch.zeros_like(weight)
    for i in range(grad_output.shape[2]):
        rows = slice(i * stride, i * stride + kernel_height)
        for j in range(grad_output.shape[3]):
            columns = slice(j * stride, j * stride + kernel_width)
            grad = grad_output[:, :, i, j]
            grad_padded[:, :, rows, columns] += torch.einsum("nf,fcuv->ncuv", grad, weight)
            grad_weight += torch.einsum("nf,ncuv->fcuv", grad, padded[:, :, rows, columns])
    grad_x = grad_padded[:, :, padding : padding + height, padding : padding + width]
    return grad_x, grad_weight, grad_output.sum(dim=(0, 2, 3))

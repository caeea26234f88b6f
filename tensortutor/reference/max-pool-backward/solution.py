"""For each window, `argmax` finds the first largest value, for every image and channel at once.
`one_hot` turns that position into a mask the size of the window, which lets the output's gradient
through in just that place. Adding with `+=` handles a pixel that wins several windows. A real layer
saves these positions in its forward pass, so as not to search twice.
"""

import torch
import torch.nn.functional as F
from torch import Tensor


def max_pool2d_backward(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    if stride is None:
        stride = kernel
    grad_x = torch.zeros_like(x)
    for i in range(grad_output.shape[2]):
        rows = slice(i * stride, i * stride + kernel)
        for j in range(grad_output.shape[3]):
            columns = slice(j * stride, j * stride + kernel)
            window = x[:, :, rows, columns]
            winner = F.one_hot(window.flatten(2).argmax(dim=2), kernel * kernel).view(window.shape)
            grad_x[:, :, rows, columns] += winner * grad_output[:, :, i, j, None, None]
    return grad_x

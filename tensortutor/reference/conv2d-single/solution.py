"""The window's top-left corner can be anywhere from 0 to `size - kernel` along each axis, which
makes `size - kernel + 1` positions. At each one, slicing gives a window of the kernel's shape, `*`
multiplies the two value by value, and `sum` adds up the products.
"""

import torch
from torch import Tensor


def conv2d_single(image: Tensor, kernel: Tensor) -> Tensor:
    kernel_height, kernel_width = kernel.shape
    rows = image.shape[0] - kernel_height + 1
    columns = image.shape[1] - kernel_width + 1
    output = torch.zeros(rows, columns)
    for i in range(rows):
        for j in range(columns):
            window = image[i : i + kernel_height, j : j + kernel_width]
            output[i, j] = (window * kernel).sum()
    return output

"""`F.pad` takes two numbers for each axis, starting from the last, so two numbers pad only the
width. And the matrix product has axes (image, row, column, filter): `reshape` gave it the wanted
shape without moving any value, which mixed the filters together. That takes `permute`. With a
single filter the two agree, which is why a test should give every axis its own size.
"""

import torch.nn.functional as F
from torch import Tensor


def matmul_conv2d(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    kernel_height, kernel_width = weight.shape[2:]
    padded = F.pad(x, (padding, padding, padding, padding))
    windows = padded.unfold(2, kernel_height, stride).unfold(3, kernel_width, stride)
    patches = windows.permute(0, 2, 3, 1, 4, 5).flatten(3)
    output = patches @ weight.flatten(1).T + bias
    return output.permute(0, 3, 1, 2)

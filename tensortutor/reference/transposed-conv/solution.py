"""The loops run over the kernel's taps, which are few, and each step handles every input pixel at
once: tap `(u, v)` lands on every `stride`-th output, starting from `(u, v)`. Adding with `+=` takes
care of overlaps. The padding is cropped and the bias added only at the end. This is also how a
convolution sends gradients back to its input.
"""

import torch
from torch import Tensor


def conv_transpose2d(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    images, _, height, width = x.shape
    _, filters, kernel_height, kernel_width = weight.shape
    rows = (height - 1) * stride + kernel_height
    columns = (width - 1) * stride + kernel_width
    whole = x.new_zeros(images, filters, rows, columns)
    for u in range(kernel_height):
        for v in range(kernel_width):
            tap = torch.einsum("ncij,cf->nfij", x, weight[:, :, u, v])
            whole[:, :, u : u + height * stride : stride, v : v + width * stride : stride] += tap
    output = whole[:, :, padding : rows - padding, padding : columns - padding]
    return output if bias is None else output + bias.view(-1, 1, 1)

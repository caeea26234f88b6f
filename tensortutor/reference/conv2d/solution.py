"""After padding, two calls to `unfold` lay out every window without copying anything: the result
has axes (image, channel, output row, output column, window row, window column). A convolution then
multiplies each window by each filter and sums over the three axes that they share, which is what
the `einsum` says. Every step is a torch operation, so autograd supplies the gradients.
"""

import torch
import torch.nn.functional as F
from torch import Tensor


def my_conv2d(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    kernel_height, kernel_width = weight.shape[2:]
    padded = F.pad(x, (padding, padding, padding, padding))
    windows = padded.unfold(2, kernel_height, stride).unfold(3, kernel_width, stride)
    output = torch.einsum("ncijuv,fcuv->nfij", windows, weight)
    return output if bias is None else output + bias.view(-1, 1, 1)

"""Splitting the channel axis and the filter axis gives both a group axis, `g`. In the `einsum` it
appears in both inputs and in the output, so it is matched up and never summed over: each filter
meets only its own group's channels. Merging the group axis with the filters again puts the outputs
in order.
"""

import torch
import torch.nn.functional as F
from torch import Tensor


def grouped_conv2d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    kernel_height, kernel_width = weight.shape[2:]
    padded = F.pad(x, (padding, padding, padding, padding))
    windows = padded.unfold(2, kernel_height, stride).unfold(3, kernel_width, stride)
    windows = windows.unflatten(1, (groups, -1))
    filters = weight.unflatten(0, (groups, -1))
    output = torch.einsum("ngcijuv,gfcuv->ngfij", windows, filters).flatten(1, 2)
    return output if bias is None else output + bias.view(-1, 1, 1)

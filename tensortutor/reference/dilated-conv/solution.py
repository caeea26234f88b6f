"""A dilated kernel covers a window of `dilation * (kernel - 1) + 1` pixels, and reads every
`dilation`-th of them. So `unfold` lays out windows of that span, and a slice with a step keeps the
taps. What remains has the kernel's own size, and the rest is a plain convolution.
"""

import torch
import torch.nn.functional as F
from torch import Tensor


def dilated_conv2d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    span_height, span_width = (dilation * (size - 1) + 1 for size in weight.shape[2:])
    padded = F.pad(x, (padding, padding, padding, padding))
    windows = padded.unfold(2, span_height, stride).unfold(3, span_width, stride)
    taps = windows[..., ::dilation, ::dilation]
    output = torch.einsum("ncijuv,fcuv->nfij", taps, weight)
    return output if bias is None else output + bias.view(-1, 1, 1)

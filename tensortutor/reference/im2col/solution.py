"""Two calls to `unfold` lay out every window, with axes (image, channel, output row, output column,
window row, window column). A column of the result needs the channel and the window's axes together,
so `permute` moves them in front of the output's. `reshape` then merges each group, and makes the
one copy: overlapping windows cost memory, which is the price of using a matrix product.
"""

import torch.nn.functional as F
from torch import Tensor


def im2col(x: Tensor, kernel: tuple[int, int], stride: int = 1, padding: int = 0) -> Tensor:
    kernel_height, kernel_width = kernel
    padded = F.pad(x, (padding, padding, padding, padding))
    windows = padded.unfold(2, kernel_height, stride).unfold(3, kernel_width, stride)
    images, channels = x.shape[:2]
    windows = windows.permute(0, 1, 4, 5, 2, 3)
    return windows.reshape(images, channels * kernel_height * kernel_width, -1)

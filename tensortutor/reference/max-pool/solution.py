"""Two calls to `unfold` lay out every complete window, with axes (image, channel, output row,
output column, window row, window column). `amax` over the last two leaves one value for each
window, and autograd sends the gradient back to the position that held it.
"""

from torch import Tensor


def max_pool2d(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    if stride is None:
        stride = kernel
    windows = x.unfold(2, kernel, stride).unfold(3, kernel, stride)
    return windows.amax(dim=(4, 5))

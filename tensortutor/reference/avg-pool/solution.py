"""Two calls to `unfold` lay out every complete window, with axes (image, channel, output row,
output column, window row, window column). The mean over the last two leaves one value for each
window, and autograd shares its gradient equally among the window's pixels.
"""

from torch import Tensor


def avg_pool2d(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    if stride is None:
        stride = kernel
    windows = x.unfold(2, kernel, stride).unfold(3, kernel, stride)
    return windows.mean(dim=(4, 5))

"""Start from zeros of the final size, and write the image into the slice where it belongs.
`new_zeros` takes its dtype and device from `x`. Autograd records the assignment, so the gradient of
`x` is that same slice of the output's gradient.
"""

from torch import Tensor


def zero_pad(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    images, channels, height, width = x.shape
    padded = x.new_zeros(images, channels, top + height + bottom, left + width + right)
    padded[:, :, top : top + height, left : left + width] = x
    return padded

"""`mean` removes the axes that it is given, here the rows and columns, and leaves the batch and
channel axes whatever their size. Every pixel counts equally, so each gets the same share of its
channel's gradient.
"""

from torch import Tensor


def global_avg_pool(x: Tensor) -> Tensor:
    return x.mean(dim=(2, 3))

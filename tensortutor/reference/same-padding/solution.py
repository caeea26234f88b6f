"""The last of `outputs` windows starts at `(outputs - 1) * stride` and reaches `kernel` further.
Whatever that exceeds the input by must be padding. At stride 1 it is `kernel - 1`, which splits
evenly only for an odd kernel: one reason why most kernels are odd.
"""

import math


def same_padding(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    outputs = math.ceil(size / stride)
    total = max((outputs - 1) * stride + kernel - size, 0)
    before = total // 2
    return before, total - before

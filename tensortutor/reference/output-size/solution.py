"""The padded input is `size + 2 * padding` long, so the window can travel that minus `kernel`.
Floor division counts the whole strides in that distance, and the starting position adds one.
"""


def conv_output_size(size: int, kernel: int, padding: int = 0, stride: int = 1) -> int:
    travel = size + 2 * padding - kernel
    return travel // stride + 1

"""Every output value is a sum over one window of all the input channels, so it takes `in_channels *
kernel * kernel` multiply-adds. In all, that is the number of weights times the number of output
positions. Stride 2 leaves about a quarter of the positions, which pays for doubling the channels on
both sides.
"""


def conv_macs(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    rows = (height - kernel + 2 * padding) // stride + 1
    columns = (width - kernel + 2 * padding) // stride + 1
    per_output = in_channels * kernel * kernel
    return out_channels * rows * columns * per_output

"""One filter holds a `kernel` × `kernel` grid for each input channel, and perhaps one bias. The
layer has one filter for each output channel.
"""


def conv_param_count(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    per_filter = in_channels * kernel * kernel + (1 if bias else 0)
    return per_filter * out_channels

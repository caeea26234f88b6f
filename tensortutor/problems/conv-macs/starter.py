def conv_macs(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """The number of multiply-adds that a convolution takes for one image."""
    raise NotImplementedError

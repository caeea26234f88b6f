def conv_param_count(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    """The number of parameters in a convolutional layer with a square kernel."""
    raise NotImplementedError

def conv_output_size(size: int, kernel: int, padding: int = 0, stride: int = 1) -> int:
    """The length of a convolution's output along one axis."""
    raise NotImplementedError

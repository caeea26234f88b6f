def receptive_field(layers: list[tuple[int, int, int]]) -> int:
    """layers: (kernel, stride, dilation) for each, from input to output."""
    raise NotImplementedError

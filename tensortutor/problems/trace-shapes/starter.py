def trace_shapes(shape: tuple[int, ...], layers: list[tuple]) -> list[tuple[int, ...]]:
    """shape: (channels, height, width). Returns the shape after each layer."""
    raise NotImplementedError

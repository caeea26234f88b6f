def dense_param_count(height: int, width: int, channels: int, units: int, bias: bool = True) -> int:
    """The number of parameters in a dense layer that reads a flattened image."""
    raise NotImplementedError

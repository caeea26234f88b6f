from typing import Any

# The kind of layer, and then its settings.
Layer = tuple[Any, ...]


def trace_shapes(shape: tuple[int, ...], layers: list[Layer]) -> list[tuple[int, ...]]:
    """shape: (channels, height, width). Returns the shape after each layer."""
    raise NotImplementedError

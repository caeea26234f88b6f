"""Each layer needs only the shape before it, so one variable carries the state. Pooling follows the
same size rule as convolution, with no padding, and differs only in keeping the channels. The entry
after `flatten` is the `in_features` of the linear layer that follows.
"""

import math
from typing import Any

# The kind of layer, and then its settings.
Layer = tuple[Any, ...]


def slide(sizes: tuple[int, ...], kernel: int, stride: int, padding: int) -> list[int]:
    return [(size - kernel + 2 * padding) // stride + 1 for size in sizes]


def trace_shapes(shape: tuple[int, ...], layers: list[Layer]) -> list[tuple[int, ...]]:
    shapes = []
    for layer in layers:
        match layer:
            case "conv", filters, kernel, stride, padding:
                shape = (filters, *slide(shape[1:], kernel, stride, padding))
            case "pool", kernel, stride:
                shape = (shape[0], *slide(shape[1:], kernel, stride, 0))
            case ("flatten",):
                shape = (math.prod(shape),)
            case "linear", outputs:
                shape = (outputs,)
        shapes.append(shape)
    return shapes

import math
from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F

from tensortutor.grader.authoring import mistake

Shape = tuple[int, ...]
# The kind of layer, and then its settings.
Layer = tuple[Any, ...]
# From a size, a kernel, a stride and a padding. Some mistakes give a fraction.
Rule = Callable[[int, int, int, int], Any]


def reference(shape: Shape, layers: list[Layer]) -> list[Shape]:
    # A batch of no images has every shape, and nothing to compute.
    x, shapes = torch.empty(0, *shape), []
    for layer in layers:
        match layer:
            case "conv", filters, kernel, stride, padding:
                weight = torch.empty(filters, x.shape[1], kernel, kernel)
                x = F.conv2d(x, weight, None, stride, padding)
            case "pool", kernel, stride:
                x = F.max_pool2d(x, kernel, stride)
            case ("flatten",):
                x = x.flatten(1)
            case "linear", outputs:
                x = F.linear(x, torch.empty(outputs, x.shape[1]))
        shapes.append(tuple(x.shape[1:]))
    return shapes


def _size(size: int, kernel: int, stride: int, padding: int) -> int:
    return (size - kernel + 2 * padding) // stride + 1


def _trace(
    shape: Shape,
    layers: list[Layer],
    rule: Rule = _size,
    *,
    pool: Rule | None = None,
    channels: Callable[[int, int], int] = lambda before, filters: filters,
    flatten: Callable[[Shape], int] = math.prod,
) -> list[Shape]:
    shapes = []
    for layer in layers:
        match layer:
            case "conv", filters, *window:
                shape = (channels(shape[0], filters), *(rule(n, *window) for n in shape[1:]))
            case "pool", kernel, stride:
                shape = (shape[0], *((pool or rule)(n, kernel, stride, 0) for n in shape[1:]))
            case ("flatten",):
                shape = (flatten(shape),)
            case "linear", outputs:
                shape = (outputs,)
        shapes.append(shape)
    return shapes


@mistake
def forgot_plus_one(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """Your sizes lack the + 1. The division counts the window's moves; its first position makes one
    more.
    """
    return _trace(shape, layers, lambda n, k, s, p: _size(n, k, s, p) - 1)


@mistake
def convolution_without_plus_one(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """A convolution's size lacks the + 1, for the window's first position."""
    return _trace(shape, layers, lambda n, k, s, p: _size(n, k, s, p) - 1, pool=_size)


@mistake
def pooling_without_plus_one(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """Pooling's size lacks the + 1, for the window's first position."""
    return _trace(shape, layers, pool=lambda n, k, s, p: _size(n, k, s, p) - 1)


@mistake
def padding_counted_once(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """The padding is counted once. It is on both sides: `2 * padding`."""
    return _trace(shape, layers, lambda n, k, s, p: (n - k + p) // s + 1)


@mistake
def ignores_padding(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """The padding has no effect on your sizes."""
    return _trace(shape, layers, lambda n, k, s, p: _size(n, k, s, 0))


@mistake
def ignores_stride(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """A convolution's stride has no effect on your sizes."""
    return _trace(shape, layers, lambda n, k, s, p: _size(n, k, 1, p), pool=_size)


@mistake
def rounds_up(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """Your sizes round up. A window that does not fit is dropped, so they round down."""
    return _trace(shape, layers, lambda n, k, s, p: _size(n + s - 1, k, s, p))


@mistake
def true_division(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """Your sizes can be fractions. Divide with `//`, which rounds down."""
    return _trace(shape, layers, lambda n, k, s, p: (n - k + 2 * p) / s + 1)


@mistake
def plus_one_before_dividing(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """You add the 1 before you divide by the stride. It comes afterwards."""
    return _trace(shape, layers, lambda n, k, s, p: (n - k + 2 * p + 1) // s)


@mistake
def pooling_divides_by_the_kernel(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """Pooling divides the size by its kernel. That holds only when the stride equals the kernel:
    use the same formula as for a convolution.
    """
    return _trace(shape, layers, pool=lambda n, k, s, p: n // k)


@mistake
def pooling_divides_by_the_stride(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """Pooling divides the size by its stride. That holds only when the kernel equals the stride:
    use the same formula as for a convolution.
    """
    return _trace(shape, layers, pool=lambda n, k, s, p: n // s)


@mistake
def pooling_always_halves(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """Pooling always halves your sizes. Use its kernel and stride."""
    return _trace(shape, layers, pool=lambda n, k, s, p: n // 2)


@mistake
def channels_never_change(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """A convolution leaves your channels as they were. It outputs one for each filter."""
    return _trace(shape, layers, channels=lambda before, filters: before)


@mistake
def channels_multiply(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """You multiply the channels by the number of filters. A filter sums over all input channels,
    and outputs one.
    """
    return _trace(shape, layers, channels=lambda before, filters: before * filters)


@mistake
def flatten_drops_the_channels(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """Flattening counts only rows and columns. Multiply by the channels too."""
    return _trace(shape, layers, flatten=lambda sizes: math.prod(sizes[1:]))


@mistake
def flatten_adds(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """Flattening adds the sizes. The number of values is their product."""
    return _trace(shape, layers, flatten=sum)


@mistake
def includes_the_input(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """Your list starts with the input's shape. It should hold only the shape after each layer."""
    return [shape, *_trace(shape, layers)]


@mistake
def last_shape_only(shape: Shape, layers: list[Layer]) -> Shape:
    """You return only the final shape. Return a list, with the shape after every layer."""
    return _trace(shape, layers)[-1]


@mistake
def stops_after_one_layer(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """You return after the first layer. Is the `return` inside your loop?"""
    return _trace(shape, layers[:1])


@mistake
def skips_relu(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """A ReLU adds nothing to your list. It keeps the shape, but still gets its own entry."""
    return _trace(shape, [layer for layer in layers if layer[0] != "relu"])


@mistake
def bare_numbers(shape: Shape, layers: list[Layer]) -> list[Shape | int]:
    """Your flat shapes are plain numbers. A tuple of one needs a comma: `(10,)`."""
    return [sizes if len(sizes) > 1 else sizes[0] for sizes in _trace(shape, layers)]


@mistake
def always_from_the_input(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """Every layer starts from the input's shape. Each should start from the shape that the one
    before left.
    """
    return [_trace(shape, [layer])[0] for layer in layers]


@mistake
def stride_and_padding_swapped(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """You read a convolution's settings in the wrong order. The stride comes before the padding."""
    return _trace(shape, layers, lambda n, k, s, p: _size(n, k, p, s), pool=_size)


@mistake
def bare_number_after_linear(shape: Shape, layers: list[Layer]) -> list[Shape | int]:
    """A linear layer's shape is a plain number. A tuple of one needs a comma: `(10,)`."""
    shapes, kinds = _trace(shape, layers), [layer[0] for layer in layers]
    return [sizes[0] if "linear" in kinds[: n + 1] else sizes for n, sizes in enumerate(shapes)]


@mistake
def bare_number_after_flatten(shape: Shape, layers: list[Layer]) -> list[Shape | int]:
    """The flattened shape is a plain number. A tuple of one needs a comma: `(784,)`."""
    traced = zip(layers, _trace(shape, layers), strict=True)
    return [sizes[0] if layer[0] == "flatten" else sizes for layer, sizes in traced]


@mistake
def appends_after_the_loop(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """Your list holds only the final shape. Append inside the loop, after every layer."""
    return _trace(shape, layers)[-1:]


@mistake
def convolution_with_true_division(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """A convolution's sizes can be fractions. Divide with `//`, which rounds down."""
    return _trace(shape, layers, lambda n, k, s, p: (n - k + 2 * p) / s + 1, pool=_size)


@mistake
def pooling_rounds_up(shape: Shape, layers: list[Layer]) -> list[Shape]:
    """Pooling's sizes round up. A window that does not fit is dropped, so they round down."""
    return _trace(shape, layers, pool=lambda n, k, s, p: _size(n + s - 1, k, s, p))

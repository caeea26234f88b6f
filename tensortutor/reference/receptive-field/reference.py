import operator
from collections.abc import Callable

import torch
import torch.nn.functional as F

from tensortutor.grader.authoring import mistake

Layers = list[tuple[int, int, int]]


def reference(layers: Layers) -> int:
    # A transposed convolution spreads each value over the inputs that it would have come from.
    field = torch.ones(1, 1, 1)
    for kernel, stride, dilation in reversed(layers):
        field = F.conv_transpose1d(field, torch.ones(1, 1, kernel), None, stride, dilation=dilation)
    return field.numel()


def _field(
    layers: Layers,
    reach: Callable[[int, int], int] = lambda kernel, dilation: (kernel - 1) * dilation,
    next_jump: Callable[[int, int], int] = operator.mul,
) -> int:
    field = jump = 1
    for kernel, stride, dilation in layers:
        field += reach(kernel, dilation) * jump
        jump = next_jump(jump, stride)
    return field


@mistake
def starts_from_zero(layers: Layers) -> int:
    """Your field is one too small. Before any layer, a value sees one pixel: itself."""
    return _field(layers) - 1


@mistake
def adds_the_whole_kernel(layers: Layers) -> int:
    """Each layer adds its whole kernel. Its first tap sees what the field already covers, so it
    adds `kernel - 1` taps.
    """
    return _field(layers, lambda kernel, dilation: kernel * dilation)


@mistake
def adds_the_whole_span(layers: Layers) -> int:
    """Each layer adds the whole width of its kernel. Its first tap sees what the field already
    covers, so it adds one less.
    """
    return _field(layers, lambda kernel, dilation: (kernel - 1) * dilation + 1)


@mistake
def ignores_dilation(layers: Layers) -> int:
    """The dilation has no effect. It multiplies the distance between a kernel's taps."""
    return _field(layers, lambda kernel, dilation: kernel - 1)


@mistake
def dilated_span_too_wide(layers: Layers) -> int:
    """You take a dilated kernel to span `kernel * dilation`. No gap follows its last tap: it spans
    `(kernel - 1) * dilation + 1`.
    """
    return _field(layers, lambda kernel, dilation: kernel * dilation - 1)


@mistake
def ignores_stride(layers: Layers) -> int:
    """The strides have no effect. After a stride, each step of a later kernel covers more input
    pixels.
    """
    return _field(layers, next_jump=lambda jump, stride: 1)


@mistake
def last_stride_only(layers: Layers) -> int:
    """The jump is the previous layer's stride. It is the product of all the strides before."""
    return _field(layers, next_jump=lambda jump, stride: stride)


@mistake
def adds_the_strides(layers: Layers) -> int:
    """You add each stride to the jump. Strides multiply."""
    return _field(layers, next_jump=operator.add)


@mistake
def jump_updated_first(layers: Layers) -> int:
    """A layer's own stride widens its field. It affects only the layers after it: update the jump
    last.
    """
    return _field([(1, s, 1) if first else (k, 1, d) for k, s, d in layers for first in (1, 0)])


@mistake
def own_stride_as_the_jump(layers: Layers) -> int:
    """Each layer's reach is multiplied by its own stride. It should be by the product of the
    strides before it.
    """
    return 1 + sum((kernel - 1) * dilation * stride for kernel, stride, dilation in layers)


@mistake
def layers_reversed(layers: Layers) -> int:
    """You go through the layers in the wrong direction for your formula. A stride magnifies the
    layers that come after it.
    """
    return _field(layers[::-1])


@mistake
def dilation_in_the_jump(layers: Layers) -> int:
    """The dilation carries over to later layers. Only strides change the jump."""
    return _field([(kernel, stride * dilation, dilation) for kernel, stride, dilation in layers])


@mistake
def stride_and_dilation_swapped(layers: Layers) -> int:
    """You read the settings in the wrong order. Each layer is `(kernel, stride, dilation)`."""
    return _field([(kernel, dilation, stride) for kernel, stride, dilation in layers])


@mistake
def first_layer_only(layers: Layers) -> int:
    """Only the first layer counts. Is the `return` inside your loop?"""
    return _field(layers[:1])


@mistake
def last_layer_only(layers: Layers) -> int:
    """Each layer replaces the field. It should add to it."""
    return _field([(1, stride, 1) for _, stride, _ in layers[:-1]] + layers[-1:])


@mistake
def one_move_too_many(layers: Layers) -> int:
    """Going backwards, you multiply the whole field by the stride. `field` windows are only `field
    - 1` strides apart.
    """
    field = 1
    for kernel, stride, dilation in reversed(layers):
        field = field * stride + (kernel - 1) * dilation + 1
    return field


@mistake
def span_one_too_short(layers: Layers) -> int:
    """Each layer adds one pixel too few. A kernel spans `(kernel - 1) * dilation + 1`, both ends
    included.
    """
    return _field(layers, lambda kernel, dilation: (kernel - 1) * dilation - 1)


@mistake
def returns_inside_a_backward_loop(layers: Layers) -> int:
    """Only the last layer counts. Look for a `return` inside your loop."""
    return reference(layers[-1:])

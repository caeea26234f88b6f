import math

import torch
import torch.nn.functional as F

from tensortutor.grader.authoring import mistake


def reference(size: int, kernel: int, padding: int = 0, stride: int = 1) -> int:
    row, weight = torch.zeros(1, 1, size), torch.zeros(1, 1, kernel)
    return F.conv1d(row, weight, None, stride, padding).shape[-1]


@mistake
def forgot_plus_one(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """Your answer is one too small. The division counts the window's moves; its first position
    makes one more.
    """
    return (size - kernel + 2 * padding) // stride


@mistake
def minus_one(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """You subtract 1 where the window's first position should be added."""
    return (size - kernel + 2 * padding) // stride - 1


@mistake
def plus_one_inside(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """The 1 is added before dividing by the stride. It belongs after."""
    return (size - kernel + 2 * padding + 1) // stride


@mistake
def plus_one_in_the_divisor(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """You divide by `stride + 1`. Divide by the stride, and then add 1."""
    return (size - kernel + 2 * padding) // (stride + 1)


@mistake
def padding_counted_once(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """The padding is counted once. It is added on both sides."""
    return (size - kernel + padding) // stride + 1


@mistake
def ignores_padding(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """`padding` has no effect. It makes the input longer at both ends."""
    return (size - kernel) // stride + 1


@mistake
def subtracts_padding(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """The padding is subtracted. It makes the input longer, not shorter."""
    return (size - kernel - 2 * padding) // stride + 1


@mistake
def padding_after_dividing(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """The padding is added after the division. The window strides over it too."""
    return (size - kernel) // stride + 2 * padding + 1


@mistake
def ignores_stride(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """`stride` has no effect. Divide the distance that the window travels by it."""
    return size - kernel + 2 * padding + 1


@mistake
def ignores_kernel(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """The kernel's size is left out. A wider window has less room to move."""
    return (size + 2 * padding) // stride + 1


@mistake
def adds_kernel(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """The kernel's size is added. A wider window has less room to move, not more."""
    return (size + kernel + 2 * padding) // stride + 1


@mistake
def missing_brackets(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """Only the padding is divided by the stride. Put brackets around the whole distance."""
    return size - kernel + 2 * padding // stride + 1


@mistake
def true_division(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """`/` leaves a fraction, and there is no such thing as half a window. Round down with `//`."""
    return (size - kernel + 2 * padding) / stride + 1


@mistake
def rounds_up(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """You round up, which counts a window that hangs over the edge. Round down."""
    return math.ceil((size - kernel + 2 * padding) / stride) + 1


@mistake
def rounds_to_nearest(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """You round to the nearest number. A window that almost fits does not fit: round down."""
    return round((size - kernel + 2 * padding) / stride) + 1


@mistake
def rounds_the_total(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """You round the total to the nearest number. A window that almost fits does not fit: round
    down.
    """
    return round((size - kernel + 2 * padding) / stride + 1)


@mistake
def misses_the_last_position(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """A window that ends exactly at the edge is not counted. It fits: check `<` against `<=`, or
    where your `range` stops.
    """
    return len(range(0, size - kernel + 2 * padding, stride))


@mistake
def plus_one_twice(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """The window travels one pixel too far. Its distance is `size - kernel + 2 * padding`, and 1 is
    added only after dividing.
    """
    return (size - kernel + 2 * padding + 1) // stride + 1


@mistake
def size_over_stride(size: int, kernel: int, padding: int = 0, stride: int = 1) -> float:
    """You only divide the size by the stride. The kernel and the padding count too."""
    return size // stride

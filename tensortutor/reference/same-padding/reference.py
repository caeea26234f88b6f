import math
from itertools import count

from tensortutor.grader.authoring import mistake


def reference(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    wanted = math.ceil(size / stride)
    return _split(next(p for p in count() if (size + p - kernel) // stride + 1 == wanted))


def _split(total: int) -> tuple[int, int]:
    return total // 2, total - total // 2


def _to_reach(outputs: int, size: int, kernel: int, stride: int) -> tuple[int, int]:
    return _split(max((outputs - 1) * stride + kernel - size, 0))


@mistake
def extra_zero_before(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """When the total is odd, your extra zero goes before. It belongs after."""
    before, after = reference(size, kernel, stride)
    return after, before


@mistake
def both_round_down(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """Both ends get half the total, rounded down, so an odd total loses a zero. Give what remains
    to `after`.
    """
    before, _ = reference(size, kernel, stride)
    return before, before


@mistake
def both_round_up(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """Both ends get half the total, rounded up, so an odd total gains a zero. `before`
    rounds down.
    """
    _, after = reference(size, kernel, stride)
    return after, after


@mistake
def true_division(size: int, kernel: int, stride: int = 1) -> tuple[float, float]:
    """An odd total gives half a pixel at each end. Use `//`, and give what remains to `after`."""
    half = sum(reference(size, kernel, stride)) / 2
    return half, half


@mistake
def total_at_both_ends(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """Each end gets the whole total. The two ends share it."""
    total = sum(reference(size, kernel, stride))
    return total, total


@mistake
def half_the_kernel(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """You put `kernel // 2` at both ends. That is right for an odd kernel at stride 1, but in
    general you must work out the total first.
    """
    return kernel // 2, kernel // 2


@mistake
def odd_kernel_formula(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """You put `(kernel - 1) // 2` at both ends. That is right for an odd kernel at stride 1, but in
    general you must work out the total first.
    """
    return (kernel - 1) // 2, (kernel - 1) // 2


@mistake
def ignores_stride(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """Your total is always `kernel - 1`, as at stride 1. With a stride, the last window may need
    less.
    """
    return _split(kernel - 1)


@mistake
def output_rounds_down(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """The output's length rounds down. It should be `size / stride` rounded up."""
    return _to_reach(size // stride, size, kernel, stride)


@mistake
def output_one_too_long(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """`size // stride + 1` is one too many when the stride divides the size. Use `math.ceil(size /
    stride)`.
    """
    return _to_reach(size // stride + 1, size, kernel, stride)


@mistake
def forgot_minus_one(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """You leave room for one window too many. The last of `n` windows starts at `(n - 1)
    * stride`.
    """
    return _to_reach(math.ceil(size / stride) + 1, size, kernel, stride)


@mistake
def keeps_the_size_at_any_stride(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """You pad until the output is `size` long, whatever the stride. It should be `size / stride`
    long, rounded up.
    """
    return _to_reach(size, size, kernel, stride)


@mistake
def negative_padding(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """Your padding goes negative when the windows need less than the whole input. It stops at 0."""
    return _split((math.ceil(size / stride) - 1) * stride + kernel - size)


@mistake
def absolute_value(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """When the windows need less than the whole input, you pad by the surplus. No padding is needed
    then: use `max(..., 0)`.
    """
    return _split(abs((math.ceil(size / stride) - 1) * stride + kernel - size))


@mistake
def returns_the_total(size: int, kernel: int, stride: int = 1) -> int:
    """You return the total. Split it, and return the pair `(before, after)`."""
    return sum(reference(size, kernel, stride))


@mistake
def after_always_one_more(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """`after` is always one more than `before`. They differ only when the total is odd."""
    before, _ = reference(size, kernel, stride)
    return before, before + 1


@mistake
def rounds_the_half(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """`round` sometimes rounds half the total up, which puts the extra zero before. Use `//`."""
    total = sum(reference(size, kernel, stride))
    return round(total / 2), total - round(total / 2)

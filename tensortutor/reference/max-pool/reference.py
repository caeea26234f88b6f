import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    return F.max_pool2d(x, kernel, stride)


def _windows(x: Tensor, kernel: int, stride: int | None) -> Tensor:
    return x.unfold(2, kernel, stride or kernel).unfold(3, kernel, stride or kernel)


@mistake
def starts_from_zero(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Your maximum never goes below 0. What should it start from, when every value may be
    negative?
    """
    return reference(x, kernel, stride).clamp(min=0)


@mistake
def starts_from_minus_one(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Your maximum never goes below −1. Start from the window's first value, or from minus
    infinity.
    """
    return reference(x, kernel, stride).clamp(min=-1)


@mistake
def takes_the_average(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You take each window's mean. Max pooling takes its largest value."""
    return F.avg_pool2d(x, kernel, stride)


@mistake
def takes_the_minimum(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You take each window's smallest value. Check the direction of your comparison."""
    return -reference(-x, kernel, stride)


@mistake
def largest_magnitude(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You compare absolute values. The maximum of −5 and −1 is −1."""
    return reference(x.abs(), kernel, stride)


@mistake
def keeps_partial_windows(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Windows that hang over the edge are kept. They should be dropped: round the output size
    down.
    """
    return F.max_pool2d(x, kernel, stride, ceil_mode=True)


@mistake
def mixes_channels(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """The channels get mixed. Reduce over the window's rows and columns only."""
    output = reference(x, kernel, stride)
    return output.amax(1, keepdim=True).expand_as(output)


@mistake
def mixes_images_and_channels(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Without `dim`, the reduction runs over images and channels too. Reduce over the window's
    rows and columns only.
    """
    output = reference(x, kernel, stride)
    return output.amax((0, 1), keepdim=True).expand_as(output)


@mistake
def stride_defaults_to_one(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """When `stride` is `None` you use 1. It should be the kernel's size."""
    return reference(x, kernel, stride or 1)


@mistake
def stride_defaults_to_two(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """When `stride` is `None` you use 2. It should be the kernel's size, whatever that is."""
    return reference(x, kernel, stride or 2)


@mistake
def ignores_stride(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """`stride` has no effect: your windows always move by the kernel's size."""
    return reference(x, kernel, kernel)


@mistake
def window_moves_by_one(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """The output has the right size, but the window moves one pixel at a time. Output `(i, j)`
    starts at row `i * stride` and column `j * stride`.
    """
    rows, columns = reference(x, kernel, stride).shape[2:]
    return reference(x, kernel, 1)[..., :rows, :columns]


@mistake
def forgot_plus_one(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """The last row and column are missing. `(size - kernel) // stride` counts the moves; the
    window's first position makes one more.
    """
    return reference(x, kernel, stride)[..., :-1, :-1]


@mistake
def loops_stop_early(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """The last row and column are never filled in. `range(n)` already stops before `n`."""
    return F.pad(reference(x, kernel, stride)[..., :-1, :-1], (0, 1, 0, 1))


@mistake
def kernel_fixed_at_two(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Your windows are 2×2 whatever `kernel` is."""
    rows, columns = reference(x, kernel, stride).shape[2:]
    return reference(x, 2, stride or kernel)[..., :rows, :columns]


@mistake
def window_as_wide_as_the_stride(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Your windows are `stride` wide. The stride says where a window starts, and the kernel
    how far it reaches.
    """
    rows, columns = reference(x, kernel, stride).shape[2:]
    return reference(x, stride or kernel, stride or kernel)[..., :rows, :columns]


@mistake
def top_left_only(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You keep each window's first value, and never look at the rest of it."""
    rows, columns = reference(x, kernel, stride).shape[2:]
    return reference(x, 1, stride or kernel)[..., :rows, :columns]


@mistake
def returns_positions(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You return where each window's maximum is, as `argmax` does. Return the value itself."""
    return _windows(x, kernel, stride).flatten(-2).argmax(-1)


@mistake
def window_too_small(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Your windows lack their last row and column. A slice already stops before its end, so it
    ends at `start + kernel`.
    """
    return reference(x[..., :-1, :-1], kernel - 1, stride or kernel)


@mistake
def window_too_large(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Your windows have a row and a column too many. The slice ends at `start + kernel`."""
    return reference(F.pad(x, (0, 1, 0, 1), value=float("-inf")), kernel + 1, stride or kernel)


@mistake
def reduces_over_the_positions(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You reduce over the windows' positions. `unfold` puts each window's own rows and columns
    last, on axes 4 and 5.
    """
    return _windows(x, kernel, stride).amax((2, 3))


@mistake
def reshapes_into_tiles(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """A reshape cuts the image into tiles. That works only when the stride equals the kernel size
    and nothing is left over. Take windows with slices or `unfold`.
    """
    images, channels, height, width = x.shape
    tiles = x.reshape(images, channels, height // kernel, kernel, width // kernel, kernel)
    return tiles.amax((3, 5))


@mistake
def reshapes_into_runs(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Your reshape makes each window a run of consecutive values, not a square. An axis splits
    where it stands, into `(rows, kernel, columns, kernel)`.
    """
    if stride not in (None, kernel):
        return reference(x, kernel, stride)
    rows, columns = (size // kernel for size in x.shape[2:])
    kept = x[..., : rows * kernel, : columns * kernel]
    return kept.reshape(*x.shape[:2], rows, columns, -1).amax(-1)


@mistake
def furthest_from_zero(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You keep the value that is furthest from zero. The maximum of −5 and −1 is −1."""
    windows = _windows(x, kernel, stride).flatten(-2)
    return windows.gather(-1, windows.abs().argmax(-1, keepdim=True))[..., 0]


@mistake
def first_row_only(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You read only the first row of each window. It has `kernel` rows."""
    return F.max_pool2d(x[..., : x.shape[2] - kernel + 1, :], (1, kernel), stride or kernel)


@mistake
def first_column_only(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You read only the first column of each window. It has `kernel` columns."""
    return F.max_pool2d(x[..., : x.shape[3] - kernel + 1], (kernel, 1), stride or kernel)


@mistake
def returns_rows(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You return the row in which each maximum lies. `max(dim)` gives `.values` and `.indices`."""
    return _windows(x, kernel, stride).amax(5).argmax(4)


@mistake
def misses_the_last_column(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You miss each window's last column. A slice leaves out its end, so it runs to
    `start + kernel`.
    """
    return _windows(x, kernel, stride)[..., :-1].amax((4, 5))


@mistake
def misses_the_first_column(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You miss each window's first column. Its offsets run from 0 to `kernel - 1`."""
    return _windows(x, kernel, stride)[..., 1:].amax((4, 5))

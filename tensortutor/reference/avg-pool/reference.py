import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    return F.avg_pool2d(x, kernel, stride)


def _sums(x: Tensor, kernel: int, stride: int | None) -> Tensor:
    return F.avg_pool2d(x, kernel, stride, divisor_override=1)


def _windows(x: Tensor, kernel: int, stride: int | None) -> Tensor:
    return x.unfold(2, kernel, stride or kernel).unfold(3, kernel, stride or kernel)


@mistake
def takes_the_sum(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You return each window's sum. Divide it by the number of values. Note that
    `/ kernel * kernel` cancels out: it needs brackets.
    """
    return _sums(x, kernel, stride)


@mistake
def divides_by_the_side(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You divide by `kernel`. A window holds `kernel * kernel` values."""
    return _sums(x, kernel, stride) / kernel


@mistake
def divides_by_twice_the_side(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You divide by `2 * kernel`, which is right only for 2×2. A window holds `kernel * kernel`
    values.
    """
    return _sums(x, kernel, stride) / (2 * kernel)


@mistake
def divides_by_four(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You always divide by 4, which is right only for 2×2 windows."""
    return _sums(x, kernel, stride) / 4


@mistake
def divides_by_the_stride(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You divide by the stride squared. The number of values in a window depends on the kernel."""
    return _sums(x, kernel, stride) / (stride or kernel) ** 2


@mistake
def floor_division(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """`//` rounds the mean down. Use `/`."""
    return _sums(x, kernel, stride).detach() // kernel**2


@mistake
def takes_the_maximum(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You take each window's largest value. Average pooling takes its mean."""
    return F.max_pool2d(x, kernel, stride)


@mistake
def keeps_partial_windows(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Windows that hang over the edge are kept. They should be dropped: round the output size
    down.
    """
    return F.avg_pool2d(x, kernel, stride, ceil_mode=True)


@mistake
def mixes_channels(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """The channels get mixed. Reduce over the window's rows and columns only."""
    output = reference(x, kernel, stride)
    return output.mean(1, keepdim=True).expand_as(output)


@mistake
def mixes_images_and_channels(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Without `dim`, the reduction runs over images and channels too. Reduce over the window's
    rows and columns only.
    """
    output = reference(x, kernel, stride)
    return output.mean((0, 1), keepdim=True).expand_as(output)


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
def reduces_over_the_positions(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You reduce over the windows' positions. `unfold` puts each window's own rows and columns
    last, on axes 4 and 5.
    """
    return _windows(x, kernel, stride).mean((2, 3))


@mistake
def reshapes_into_tiles(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """A reshape cuts the image into tiles. That works only when the stride equals the kernel size
    and nothing is left over. Take windows with slices or `unfold`.
    """
    images, channels, height, width = x.shape
    tiles = x.reshape(images, channels, height // kernel, kernel, width // kernel, kernel)
    return tiles.mean((3, 5))


@mistake
def window_too_small(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Your windows lack their last row and column. A slice already stops before its end, so it
    ends at `start + kernel`.
    """
    return reference(x[..., :-1, :-1], kernel - 1, stride or kernel)


@mistake
def window_too_large(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Your windows have a row and a column too many. The slice ends at `start + kernel`."""
    sums, counts = (
        _sums(F.pad(values, (0, 1, 0, 1)), kernel + 1, stride or kernel)
        for values in (x, x.new_ones(x.shape))
    )
    return sums / counts


@mistake
def reshapes_into_runs(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Your reshape makes each window a run of consecutive values, not a square. An axis splits
    where it stands, into `(rows, kernel, columns, kernel)`.
    """
    if stride not in (None, kernel):
        return reference(x, kernel, stride)
    rows, columns = (size // kernel for size in x.shape[2:])
    kept = x[..., : rows * kernel, : columns * kernel]
    return kept.reshape(*x.shape[:2], rows, columns, -1).mean(-1)


@mistake
def first_row_only(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You read only the first row of each window. It has `kernel` rows."""
    return F.avg_pool2d(x[..., : x.shape[2] - kernel + 1, :], (1, kernel), stride or kernel)


@mistake
def first_column_only(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You read only the first column of each window. It has `kernel` columns."""
    return F.avg_pool2d(x[..., : x.shape[3] - kernel + 1], (kernel, 1), stride or kernel)


@mistake
def sums_too_few(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Your sums lack each window's last row and column. A slice or a `range` already stops before
    its end, so it ends at `start + kernel`.
    """
    windows = _windows(x, kernel, stride)
    return windows[..., :-1, :-1].sum((4, 5)) / kernel**2


@mistake
def takes_the_median(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """You take each window's median, its middle value. Average pooling takes its mean."""
    return _windows(x, kernel, stride).flatten(4).median(4).values


@mistake
def last_value_only(x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    """Only each window's last value counts. Add each value to the total with `+=`, not `=`."""
    return _windows(x, kernel, stride)[..., -1, -1] / kernel**2

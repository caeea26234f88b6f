import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake

Pair = tuple[int, int]


def reference(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    return F.unfold(x, kernel, padding=padding, stride=stride)


def _windows(x: Tensor, kernel: Pair, stride: int, padding: int) -> Tensor:
    """With axes n, c, i, j, u, v, as in the statement."""
    return F.pad(x, (padding,) * 4).unfold(2, kernel[0], stride).unfold(3, kernel[1], stride)


def _columns(windows: Tensor, order: str = "ncuvij") -> Tensor:
    images, _, rows, columns = windows.shape[:4]
    return windows.permute(*map("ncijuv".index, order)).reshape(images, -1, rows * columns)


@mistake
def windows_as_rows(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """Each window is a row of your result. It should be a column: swap the last two axes."""
    return reference(x, kernel, stride, padding).transpose(1, 2)


@mistake
def reshapes_without_permuting(
    x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0
) -> Tensor:
    """You reshape the windows without moving their axes first. The channel and the window's rows
    and columns must come before the output's rows and columns.
    """
    return _columns(_windows(x, kernel, stride, padding), "ncijuv")


@mistake
def reshapes_rows_into_columns(
    x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0
) -> Tensor:
    """You list the windows one after another and then reshape. That cuts them up; turning rows into
    columns takes a transpose.
    """
    return _columns(_windows(x, kernel, stride, padding), "nijcuv")


@mistake
def channels_last(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """Your columns list each pixel's channels together. They should list a whole channel's window,
    and then the next channel's.
    """
    return _columns(_windows(x, kernel, stride, padding), "nuvcij")


@mistake
def window_read_downwards(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """Each window is listed column by column. List it row by row."""
    return _columns(_windows(x, kernel, stride, padding), "ncvuij")


@mistake
def windows_ordered_downwards(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """The windows are ordered down the image first. They should follow reading order, across and
    then down.
    """
    return _columns(_windows(x, kernel, stride, padding), "ncuvji")


@mistake
def batch_axis_misplaced(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """The images of a batch get mixed. The batch axis must be first before you reshape."""
    return _columns(_windows(x, kernel, stride, padding), "cuvijn")


@mistake
def kernel_sides_swapped(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """You take `kernel` as (width, height). The height comes first."""
    return reference(x, kernel[::-1], stride, padding)


@mistake
def ignores_padding(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """`padding` has no effect. Surround the input with zeros before you take any window."""
    return reference(x, kernel, stride)


@mistake
def pads_one_axis(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """Only the width is padded. `F.pad` takes two numbers for each axis, so it needs four."""
    return F.unfold(x, kernel, padding=(0, padding), stride=stride)


@mistake
def pads_one_side(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """The zeros go on one side of each axis. They belong on all four sides."""
    return reference(F.pad(x, (0, padding, 0, padding)), kernel, stride)


@mistake
def size_ignores_padding(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """The input is padded, but the number of windows is worked out from the size before padding."""
    rows, columns = _windows(x, kernel, stride, 0).shape[2:4]
    return _columns(_windows(x, kernel, stride, padding)[:, :, :rows, :columns])


@mistake
def padding_counted_once(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """The output size counts the padding once. It is on both sides: `size + 2 * padding`."""
    rows, columns = ((x.shape[2 + a] + padding - kernel[a]) // stride + 1 for a in (0, 1))
    return _columns(_windows(x, kernel, stride, padding)[:, :, :rows, :columns])


@mistake
def ignores_stride(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """`stride` has no effect. The window should move `stride` pixels at a time."""
    return reference(x, kernel, 1, padding)


@mistake
def window_moves_by_one(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """You have the right number of windows, but they move one pixel at a time. Window `(i, j)`
    starts at row `i * stride` and column `j * stride`.
    """
    rows, columns = _windows(x, kernel, stride, padding).shape[2:4]
    return _columns(_windows(x, kernel, 1, padding)[:, :, :rows, :columns])


@mistake
def forgot_plus_one(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """The last row and column of windows are missing. `(size - kernel) // stride` counts the moves;
    the window's first position makes one more.
    """
    windows = _windows(x, kernel, stride, padding)[:, :, :-1, :-1]
    return windows.permute(0, 1, 4, 5, 2, 3).flatten(4).flatten(1, 3)


@mistake
def misses_the_last_position(x: Tensor, kernel: Pair, stride: int = 1, padding: int = 0) -> Tensor:
    """A window that ends exactly at the edge is left out. It starts at `size - kernel`, so the
    range must run to one more than that.
    """
    return reference(F.pad(x, (padding, padding - 1) * 2), kernel, stride)

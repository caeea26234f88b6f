import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(image: Tensor, kernel: Tensor) -> Tensor:
    return F.conv2d(image[None], kernel[None, None])[0]


def _windows(image: Tensor, kernel: Tensor) -> Tensor:
    return image.unfold(0, kernel.shape[0], 1).unfold(1, kernel.shape[1], 1)


@mistake
def flipped_kernel(image: Tensor, kernel: Tensor) -> Tensor:
    """You flip the kernel, as convolution does in signal processing. A convolutional layer
    multiplies each window by the kernel as it stands.
    """
    return reference(image, kernel.flip(0, 1))


@mistake
def mirrored_kernel(image: Tensor, kernel: Tensor) -> Tensor:
    """The kernel is mirrored from left to right. Use it as it stands."""
    return reference(image, kernel.flip(1))


@mistake
def upside_down_kernel(image: Tensor, kernel: Tensor) -> Tensor:
    """The kernel is upside down. Use it as it stands."""
    return reference(image, kernel.flip(0))


@mistake
def transposed_kernel(image: Tensor, kernel: Tensor) -> Tensor:
    """The kernel's rows and columns are swapped: `kernel[u, v]` goes with the pixel `u` rows down
    and `v` columns across.
    """
    return reference(image, kernel.T)


@mistake
def forgot_plus_one(image: Tensor, kernel: Tensor) -> Tensor:
    """The last row and column are missing. The window can move `size - kernel` times; its first
    position makes one more.
    """
    return reference(image, kernel)[:-1, :-1]


@mistake
def loops_stop_early(image: Tensor, kernel: Tensor) -> Tensor:
    """The last row and column are never filled in. `range(n)` already stops before `n`."""
    return F.pad(reference(image, kernel)[:-1, :-1], (0, 1, 0, 1))


@mistake
def output_as_large_as_the_image(image: Tensor, kernel: Tensor) -> Tensor:
    """The output has the image's shape, with zeros left over. It should hold only the positions
    where the kernel fits.
    """
    return F.pad(reference(image, kernel), (0, kernel.shape[1] - 1, 0, kernel.shape[0] - 1))


@mistake
def pads_the_image(image: Tensor, kernel: Tensor) -> Tensor:
    """You pad the image. This is a "valid" convolution: only positions where the kernel fits
    count.
    """
    rows, columns = kernel.shape[0] // 2, kernel.shape[1] // 2
    return reference(F.pad(image, (columns, columns, rows, rows)), kernel)


@mistake
def windows_do_not_overlap(image: Tensor, kernel: Tensor) -> Tensor:
    """The window jumps by the kernel's size, as in pooling. It should move one pixel at a time."""
    return reference(image, kernel)[:: kernel.shape[0], :: kernel.shape[1]]


@mistake
def window_never_moves(image: Tensor, kernel: Tensor) -> Tensor:
    """Every output uses the top-left window. Add `i` and `j` to the image's indices."""
    output = reference(image, kernel)
    return output[:1, :1].expand_as(output)


@mistake
def mean_of_products(image: Tensor, kernel: Tensor) -> Tensor:
    """You take the mean of the products. A convolution takes their sum."""
    return reference(image, kernel) / kernel.numel()


@mistake
def matrix_product(image: Tensor, kernel: Tensor) -> Tensor:
    """You take a matrix product of window and kernel. Multiply them value by value, with `*`."""
    return (_windows(image, kernel) @ kernel).sum((2, 3))


@mistake
def last_product_only(image: Tensor, kernel: Tensor) -> Tensor:
    """Each product overwrites the one before, so only the last is left. Add them up with `+=`."""
    return _windows(image, kernel)[..., -1, -1] * kernel[-1, -1]


@mistake
def running_total(image: Tensor, kernel: Tensor) -> Tensor:
    """The total carries over from one window to the next. Start from zero for each."""
    output = reference(image, kernel)
    return output.flatten().cumsum(0).view_as(output)


@mistake
def adds_the_kernel(image: Tensor, kernel: Tensor) -> Tensor:
    """You add the kernel to the window. Multiply them, and add up the products."""
    return (_windows(image, kernel) + kernel).sum((2, 3))


@mistake
def ignores_the_kernel(image: Tensor, kernel: Tensor) -> Tensor:
    """You add up each window without weighting it by the kernel."""
    return _windows(image, kernel).sum((2, 3))


@mistake
def clips_negatives(image: Tensor, kernel: Tensor) -> Tensor:
    """Negative results are set to zero. They say which way an edge runs: keep them."""
    return reference(image, kernel).relu()


@mistake
def absolute_value(image: Tensor, kernel: Tensor) -> Tensor:
    """Negative results lose their sign. It says which way an edge runs: keep it."""
    return reference(image, kernel).abs()


@mistake
def kernel_loops_stop_early(image: Tensor, kernel: Tensor) -> Tensor:
    """The kernel's last row and column are never used. `range(n)` already stops before `n`."""
    return reference(image, F.pad(kernel[:-1, :-1], (0, 1, 0, 1)))


@mistake
def one_pixel_for_the_window(image: Tensor, kernel: Tensor) -> Tensor:
    """Every weight multiplies the same pixel. `kernel[u, v]` goes with `image[i + u, j + v]`."""
    return _windows(image, kernel)[..., 0, 0] * kernel.sum()


@mistake
def sums_before_multiplying(image: Tensor, kernel: Tensor) -> Tensor:
    """You multiply the window's sum by the kernel's. Multiply value by value first, then add."""
    return _windows(image, kernel).sum((2, 3)) * kernel.sum()


@mistake
def centred_windows(image: Tensor, kernel: Tensor) -> Tensor:
    """Your window is centred on `(i, j)`, so its negative indices wrap around to the far side.
    Output `(i, j)` has its window's top-left corner there.
    """
    return reference(image.roll((kernel.shape[0] // 2, kernel.shape[1] // 2), (0, 1)), kernel)


@mistake
def row_offset_for_the_column(image: Tensor, kernel: Tensor) -> Tensor:
    """You read `image[i + u, j + u]`, with one offset for both axes. The column's is `v`."""
    diagonals = _windows(image, kernel).diagonal(dim1=2, dim2=3)
    return diagonals @ kernel.sum(1)

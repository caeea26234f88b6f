from collections.abc import Callable

import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    return F.conv2d(x, weight, bias, stride, padding, dilation)


def _crop(output: Tensor, like: Tensor) -> Tensor:
    return output[..., : like.shape[2], : like.shape[3]]


def _resized(output: Tensor, x: Tensor, weight: Tensor, size: Callable[[int, int], int]) -> Tensor:
    """Cut to the size that a formula gives for the input's size and the kernel's."""
    rows, columns = (size(x.shape[axis], weight.shape[axis]) for axis in (2, 3))
    return output[..., :rows, :columns]


@mistake
def ignores_dilation(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """`dilation` has no effect. The kernel's taps should lie `dilation` pixels apart."""
    return reference(x, weight, bias, stride, padding)


@mistake
def taps_stay_together(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """The output has the right size, but the taps are still neighbours. Tap `(u, v)` lies `u *
    dilation` rows and `v * dilation` columns into the window.
    """
    right = reference(x, weight, bias, stride, padding, dilation)
    return _crop(reference(x, weight, bias, stride, padding), right)


@mistake
def rows_dilated_only(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """The taps are spread down the rows but not across the columns. Dilate both axes."""
    right = reference(x, weight, bias, stride, padding, dilation)
    return _crop(F.conv2d(x, weight, bias, stride, padding, (dilation, 1)), right)


@mistake
def columns_dilated_only(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """The taps are spread across the columns but not down the rows. Dilate both axes."""
    right = reference(x, weight, bias, stride, padding, dilation)
    return _crop(F.conv2d(x, weight, bias, stride, padding, (1, dilation)), right)


@mistake
def span_too_wide(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """You take the kernel to span `kernel * dilation`, so outputs go missing. No gap follows the
    last tap: it spans `dilation * (kernel - 1) + 1`.
    """
    right = reference(x, weight, bias, stride, padding, dilation)
    return _resized(right, x, weight, lambda n, k: (n + 2 * padding - k * dilation) // stride + 1)


@mistake
def forgot_plus_one(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """The last row and column are missing. The division counts the window's moves; its first
    position makes one more.
    """
    return reference(x, weight, bias, stride, padding, dilation)[..., :-1, :-1]


@mistake
def stride_and_dilation_swapped(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """The stride spreads your taps, and the dilation moves your window. It should be the other way
    round.
    """
    return reference(x, weight, bias, dilation, padding, stride)


@mistake
def dilation_as_stride(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """The dilation moves your window further. It should spread the taps within a window."""
    return reference(x, weight, bias, stride * dilation, padding)


@mistake
def thins_the_image(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """Your window moves `dilation` times too far, as if the image were thinned out, so most windows
    go missing. It still moves by `stride`; only its taps are spread.
    """
    return reference(x, weight, bias, stride * dilation, padding, dilation)


@mistake
def dilation_as_the_gap(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """You leave `dilation` pixels between two taps. They are `dilation` apart, so 1
    leaves no gap.
    """
    return reference(x, weight, bias, stride, padding, dilation + 1)


@mistake
def window_moves_by_one(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """The output has the right size, but the window moves one pixel at a time. Output `(i, j)`
    starts at row `i * stride` and column `j * stride`.
    """
    right = reference(x, weight, bias, stride, padding, dilation)
    return _crop(reference(x, weight, bias, 1, padding, dilation), right)


@mistake
def ignores_stride(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """`stride` has no effect. The window should move `stride` pixels at a time."""
    return reference(x, weight, bias, 1, padding, dilation)


@mistake
def ignores_padding(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """`padding` has no effect. Surround the input with zeros before you take any window."""
    return reference(x, weight, bias, stride, 0, dilation)


@mistake
def padding_dilated(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """You multiply the padding by the dilation. Pad by exactly `padding`."""
    return reference(x, weight, bias, stride, padding * dilation, dilation)


@mistake
def flipped_kernel(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """You flip the kernel. A convolutional layer uses it as it stands."""
    return reference(x, weight.flip(2, 3), bias, stride, padding, dilation)


@mistake
def no_bias(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """The bias is never added. Each filter adds its own to all of its outputs."""
    return reference(x, weight, None, stride, padding, dilation)


@mistake
def bias_for_each_channel(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """The bias is added once for each input channel. Add it once, after the whole sum."""
    repeated = None if bias is None else bias * x.shape[1]
    return reference(x, weight, repeated, stride, padding, dilation)


@mistake
def bias_for_each_tap(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """The bias is added once for each tap of the kernel. Add it once, after the whole sum."""
    repeated = None if bias is None else bias * weight[0, 0].numel()
    return reference(x, weight, repeated, stride, padding, dilation)


@mistake
def last_channel_only(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """Only the last input channel counts: each one overwrites the one before. Use `+=`."""
    return reference(x[:, -1:], weight[:, -1:], bias, stride, padding, dilation)


@mistake
def last_product_only(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """Each product overwrites the one before, so only the last counts. Add them up with `+=`."""
    last = weight.new_zeros(weight.shape)
    last[:, -1, -1, -1] = weight[:, -1, -1, -1]
    return reference(x, last, bias, stride, padding, dilation)


@mistake
def transposed_kernel(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """The kernel's rows and columns are swapped: tap `(u, v)` lies `u * dilation` rows down and
    `v * dilation` columns across.
    """
    return F.conv2d(x, weight.transpose(2, 3), bias, stride, padding, dilation)


@mistake
def last_tap_only(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Tensor:
    """Each tap overwrites the one before, so only the last counts. Add them up with `+=`."""
    last = weight.new_zeros(weight.shape)
    last[..., -1, -1] = weight[..., -1, -1]
    return reference(x, last, bias, stride, padding, dilation)

import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0) -> Tensor:
    return F.conv2d(x, weight, bias, stride, padding)


def _reshaped(output: Tensor) -> Tensor:
    """What comes of reshaping (N, H, W, F) to (N, F, H, W)."""
    return output.permute(0, 2, 3, 1).reshape(output.shape)


@mistake
def both_bugs_remain(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """Both bugs are still there: the padding reaches only one axis, and the filters' outputs get
    mixed together.
    """
    return _reshaped(F.conv2d(x, weight, bias, stride, (0, padding)))


@mistake
def pads_one_axis(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """One bug is fixed. The other is that only the width is padded: `F.pad` takes two numbers for
    each axis.
    """
    return F.conv2d(x, weight, bias, stride, (0, padding))


@mistake
def reshapes_without_permuting(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """The padding is right now. The filters' outputs still get mixed together: the product has the
    filter axis last, and `reshape` cannot move an axis.
    """
    return _reshaped(reference(x, weight, bias, stride, padding))


@mistake
def filters_last(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """Your result has the filter axis last. Move it to follow the batch axis, with `permute`."""
    return reference(x, weight, bias, stride, padding).permute(0, 2, 3, 1)


@mistake
def filters_last_and_one_axis_padded(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """Your result has the filter axis last, where it should follow the batch axis. And only the
    width is padded.
    """
    return F.conv2d(x, weight, bias, stride, (0, padding)).permute(0, 2, 3, 1)


@mistake
def rows_and_columns_swapped(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """The filter axis is in place, but rows and columns have changed places. `transpose` swaps two
    axes; `permute` can move one.
    """
    return reference(x, weight, bias, stride, padding).transpose(2, 3)


@mistake
def pads_only_the_height(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """Now only the height is padded. All four sides need `padding`."""
    return F.conv2d(x, weight, bias, stride, (padding, 0))


@mistake
def pads_one_side(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """The zeros go on one side of each axis. They belong on all four sides."""
    return reference(F.pad(x, (0, padding, 0, padding)), weight, bias, stride)


@mistake
def padding_fixed_at_one(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """You pad by one pixel whatever `padding` asks for."""
    return reference(x, weight, bias, stride, min(padding, 1))


@mistake
def ignores_padding(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """`padding` has no effect any more. Surround the input with zeros on all four sides."""
    return reference(x, weight, bias, stride)


@mistake
def flipped_kernel(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """You flip the kernel. That was not one of the bugs: a convolutional layer uses it as it
    stands.
    """
    return reference(x, weight.flip(2, 3), bias, stride, padding)


@mistake
def patches_channels_last(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """Your patches list each pixel's channels together, but a flattened filter lists one channel
    after another. The starter's order for the patches was right.
    """
    reordered = weight.reshape(len(weight), *weight.shape[2:], -1).permute(0, 3, 1, 2)
    return reference(x, reordered, bias, stride, padding)


@mistake
def no_bias(x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0) -> Tensor:
    """The bias is no longer added."""
    return F.conv2d(x, weight, None, stride, padding)


@mistake
def rows_and_columns_swapped_and_one_axis_padded(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """The filter axis is in place, but rows and columns have changed places: `permute` can move one
    axis alone. And only the width is padded.
    """
    return F.conv2d(x, weight, bias, stride, (0, padding)).transpose(2, 3)


@mistake
def only_the_height_padded_and_filters_mixed(
    x: Tensor, weight: Tensor, bias: Tensor, stride: int = 1, padding: int = 0
) -> Tensor:
    """Now only the height is padded, where all four sides need it. And the filters' outputs still
    get mixed together.
    """
    return _reshaped(F.conv2d(x, weight, bias, stride, (padding, 0)))

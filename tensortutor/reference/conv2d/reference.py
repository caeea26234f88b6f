import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    return F.conv2d(x, weight, bias, stride, padding)


def _times(bias: Tensor | None, count: int) -> Tensor | None:
    return None if bias is None else bias * count


def _size(x: Tensor, weight: Tensor, stride: int, added: int) -> list[int]:
    return [(x.shape[axis] + added - weight.shape[axis]) // stride + 1 for axis in (2, 3)]


@mistake
def flipped_kernel(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """You flip the kernel, as convolution does in signal processing. A convolutional layer
    multiplies each window by the kernel as it stands.
    """
    return F.conv2d(x, weight.flip(2, 3), bias, stride, padding)


@mistake
def transposed_kernel(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The kernel's rows and columns are swapped: `weight[f, c, u, v]` goes with the pixel `u`
    rows down and `v` columns across.
    """
    return F.conv2d(x, weight.transpose(2, 3), bias, stride, padding)


@mistake
def no_bias(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The bias is never added. Each filter adds its own to all of its outputs."""
    return F.conv2d(x, weight, None, stride, padding)


@mistake
def bias_for_each_channel(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The bias is added once for each input channel. Add it once, after the whole sum."""
    return F.conv2d(x, weight, _times(bias, x.shape[1]), stride, padding)


@mistake
def bias_for_each_product(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The bias is added to every product, inside the sum. Add it once, after the whole sum."""
    return F.conv2d(x, weight, _times(bias, weight[0].numel()), stride, padding)


@mistake
def one_bias_for_all(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Every filter gets the first bias. Filter `f` needs `bias[f]`."""
    first = None if bias is None else bias[:1].expand_as(bias)
    return F.conv2d(x, weight, first, stride, padding)


@mistake
def detached_bias(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The bias gets no gradient, so it would never learn. Add the tensor itself, without
    `.item()`, `.data` or `.detach()`.
    """
    return F.conv2d(x, weight, None if bias is None else bias.detach(), stride, padding)


@mistake
def ignores_padding(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """`padding` has no effect. Surround the input with zeros before you take any window."""
    return F.conv2d(x, weight, bias, stride)


@mistake
def padding_fixed_at_one(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """You pad by one pixel whatever `padding` asks for."""
    return F.conv2d(x, weight, bias, stride, min(padding, 1))


@mistake
def always_pads(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """You pad by one pixel even when `padding` is 0. Pad by exactly `padding`."""
    return F.conv2d(x, weight, bias, stride, 1)


@mistake
def pads_one_axis(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Only the width is padded. `F.pad` takes two numbers for each axis, so it needs four."""
    return F.conv2d(x, weight, bias, stride, (0, padding))


@mistake
def pads_one_side(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The zeros go on one side of each axis. They belong on all four sides."""
    return F.conv2d(F.pad(x, (0, padding, 0, padding)), weight, bias, stride)


@mistake
def image_in_the_corner(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The padded image has the right size, but the input sits in its corner. It should start
    at row and column `padding`.
    """
    return F.conv2d(F.pad(x, (0, 2 * padding, 0, 2 * padding)), weight, bias, stride)


@mistake
def pads_with_edge_values(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The border repeats the image's edge. It should be zeros."""
    return F.conv2d(F.pad(x, (padding,) * 4, mode="replicate"), weight, bias, stride)


@mistake
def padding_counted_once(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The output size counts the padding once. It is on both sides: `size + 2 * padding`."""
    rows, columns = _size(x, weight, stride, padding)
    return F.conv2d(x, weight, bias, stride, padding)[..., :rows, :columns]


@mistake
def size_ignores_padding(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The input is padded, but the output size is worked out from the size before padding."""
    rows, columns = _size(x, weight, stride, 0)
    return F.conv2d(x, weight, bias, stride, padding)[..., :rows, :columns]


@mistake
def forgot_plus_one(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The last row and column are missing. `(size - kernel) // stride` counts the moves; the
    window's first position makes one more.
    """
    return F.conv2d(x, weight, bias, stride, padding)[..., :-1, :-1]


@mistake
def ignores_stride(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """`stride` has no effect. The window should move `stride` pixels at a time."""
    return F.conv2d(x, weight, bias, 1, padding)


@mistake
def window_moves_by_one(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The output has the right size, but the window moves one pixel at a time. Output `(i, j)`
    starts at row `i * stride` and column `j * stride`.
    """
    rows, columns = _size(x, weight, stride, 2 * padding)
    return F.conv2d(x, weight, bias, 1, padding)[..., :rows, :columns]


@mistake
def stride_on_rows_only(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The window moves down by `stride` but across by one. Use the stride on both axes."""
    columns = _size(x, weight, stride, 2 * padding)[1]
    return F.conv2d(x, weight, bias, (stride, 1), padding)[..., :columns]


@mistake
def stride_on_columns_only(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The window moves across by `stride` but down by one. Use the stride on both axes."""
    rows = _size(x, weight, stride, 2 * padding)[0]
    return F.conv2d(x, weight, bias, (1, stride), padding)[..., :rows, :]


@mistake
def first_channel_only(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Only the first input channel is used. A filter spans all channels, and sums over them."""
    return F.conv2d(x[:, :1], weight[:, :1], bias, stride, padding)


@mistake
def last_channel_only(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Only the last input channel counts: each one overwrites the one before. Use `+=`."""
    return F.conv2d(x[:, -1:], weight[:, -1:], bias, stride, padding)


@mistake
def averages_the_channels(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """You average over the input channels. A filter adds them up."""
    return F.conv2d(x, weight / x.shape[1], bias, stride, padding)


@mistake
def averages_the_window(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """You take the mean of the products. A convolution takes their sum."""
    return F.conv2d(x, weight / weight[0].numel(), bias, stride, padding)


@mistake
def sums_over_the_batch(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The sum runs over the batch too, so the images get mixed. Sum over channels, rows and
    columns only.
    """
    return F.conv2d(x.sum(0, keepdim=True).expand_as(x), weight, bias, stride, padding)


@mistake
def applies_relu(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Negative results are set to zero. The activation is a separate layer."""
    return F.conv2d(x, weight, bias, stride, padding).relu()


@mistake
def multiplies_by_the_bias(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """You multiply by the bias. Add it."""
    output = F.conv2d(x, weight, None, stride, padding)
    return output if bias is None else output * bias.view(-1, 1, 1)


@mistake
def sum_of_the_biases(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Every filter gets the sum of all the biases. Filter `f` needs only `bias[f]`."""
    total = None if bias is None else bias.sum().expand_as(bias)
    return F.conv2d(x, weight, total, stride, padding)


@mistake
def pads_with_a_reflection(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The border mirrors the image. It should be zeros."""
    return F.conv2d(F.pad(x, (padding,) * 4, mode="reflect"), weight, bias, stride)


@mistake
def negative_indices_wrap(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Above and left of the image you read its far side, because a negative index counts from the
    end. Those pixels are padding, and count as zero.
    """
    wrapped = F.pad(x, (padding, 0, padding, 0), mode="circular")
    return F.conv2d(F.pad(wrapped, (0, padding, 0, padding)), weight, bias, stride)

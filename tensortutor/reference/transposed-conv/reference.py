from itertools import product

import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    return F.conv_transpose2d(x, weight, bias, stride, padding)


def _finish(whole: Tensor, bias: Tensor | None, padding: int) -> Tensor:
    output = F.pad(whole, (-padding,) * 4)
    return output if bias is None else output + bias.view(-1, 1, 1)


@mistake
def stamps_overwrite(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Where stamps overlap, the later one replaces the earlier. They should add up: use `+=`."""
    whole = torch.zeros_like(reference(x, weight, None, stride))
    for i, j in product(*map(range, x.shape[2:])):
        stamp = torch.einsum("nc,cfuv->nfuv", x[:, :, i, j], weight)
        whole[:, :, i * stride :, j * stride :][..., : stamp.shape[2], : stamp.shape[3]] = stamp
    return _finish(whole, bias, padding)


@mistake
def taps_overwrite(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Where two taps of the kernel land on one output, the later one replaces the earlier. They
    should add up: use `+=`.
    """
    whole = torch.zeros_like(reference(x, weight, None, stride))
    for u, v in product(*map(range, weight.shape[2:])):
        tap = torch.einsum("ncij,cf->nfij", x, weight[:, :, u, v])
        whole[:, :, u::stride, v::stride][..., : x.shape[2], : x.shape[3]] = tap
    return _finish(whole, bias, padding)


@mistake
def flipped_kernel(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Your kernel comes out flipped. A stamp is the kernel as it stands; only if you slide a window
    over a spread-out input must you flip it.
    """
    return reference(x, weight.flip(2, 3), bias, stride, padding)


@mistake
def transposed_kernel(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """You swap the kernel's rows and columns. The name refers to the layer's matrix; the kernel is
    stamped as it stands.
    """
    return reference(x, weight.transpose(2, 3), bias, stride, padding)


@mistake
def channel_axes_swapped(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """You read the weight as (output, input) channels, as in a plain convolution. Here the input
    channels come first.
    """
    return reference(x, weight.transpose(0, 1), bias, stride, padding)


@mistake
def ignores_padding(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """`padding` has no effect. Remove that many rows and columns from each side of the output."""
    return reference(x, weight, bias, stride)


@mistake
def pads_the_input(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """You surround the input with zeros. Here `padding` removes rows and columns from the
    output.
    """
    return reference(F.pad(x, (padding,) * 4), weight, bias, stride)


@mistake
def pads_the_output(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """`padding` makes your output larger. Here it removes rows and columns from each side."""
    return _finish(reference(x, weight, None, stride), bias, -padding)


@mistake
def crops_one_end(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """You remove `padding` rows and columns at the start only. Remove them at the end too."""
    return reference(x, weight, bias, stride)[..., padding:, padding:]


@mistake
def crops_only_the_far_end(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The output has the right size, but all that you remove comes from the bottom and the right.
    Remove `padding` from each side.
    """
    return F.pad(reference(x, weight, bias, stride), (0, -2 * padding, 0, -2 * padding))


@mistake
def empty_without_padding(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Your output is empty when `padding` is 0, because a slice that ends at `-0` ends at 0. End it
    at `size - padding`.
    """
    return reference(x, weight, bias, stride)[..., padding:-padding, padding:-padding]


@mistake
def ignores_stride(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """`stride` has no effect. The stamps should lie `stride` pixels apart."""
    return reference(x, weight, bias, 1, padding)


@mistake
def stamps_move_by_one(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The output has the right size, but the stamps lie one pixel apart. Input `(i, j)` stamps at
    row `i * stride` and column `j * stride`.
    """
    rows, columns = ((size - 1) * (stride - 1) for size in x.shape[2:])
    return _finish(F.pad(reference(x, weight), (0, columns, 0, rows)), bias, padding)


@mistake
def output_a_stride_too_large(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Your output is `stride` too large along each axis. The last stamp starts at `(size - 1) *
    stride`.
    """
    return _finish(F.pad(reference(x, weight, None, stride), (0, stride, 0, stride)), bias, padding)


@mistake
def zeros_after_the_last_pixel(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Your output is `stride - 1` too large along each axis. Spread out, the input is `(size - 1) *
    stride + 1` long: no gap follows its last pixel.
    """
    whole = F.pad(reference(x, weight, None, stride), (0, stride - 1, 0, stride - 1))
    return _finish(whole, bias, padding)


@mistake
def no_bias(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The bias is never added. Each output channel adds its own to all of its values."""
    return reference(x, weight, None, stride, padding)


@mistake
def bias_in_each_stamp(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The bias is added with every stamp, so overlaps get it several times and gaps never. Add it
    once, at the end.
    """
    output = reference(x, weight, None, stride, padding)
    stamps = reference(
        torch.ones_like(x[:, :1]), torch.ones_like(weight[:1]), None, stride, padding
    )
    return output if bias is None else output + stamps * bias.view(-1, 1, 1)


@mistake
def bias_for_each_channel(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """The bias is added once for each input channel. Add it once, at the end."""
    return reference(x, weight, None if bias is None else bias * x.shape[1], stride, padding)


@mistake
def last_channel_only(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Only the last input channel counts. Every input channel stamps onto every output channel, and
    the stamps add up.
    """
    return reference(x[:, -1:], weight[-1:], bias, stride, padding)


@mistake
def last_product_only(
    x: Tensor, weight: Tensor, bias: Tensor | None = None, stride: int = 1, padding: int = 0
) -> Tensor:
    """Each product overwrites the one before, so only the last stamp of the last channel counts.
    Add them up with `+=`.
    """
    return stamps_overwrite(x[:, -1:], weight[-1:], bias, stride, padding)

from itertools import product

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.grad import conv2d_input, conv2d_weight

from tensortutor.grader.authoring import mistake

Gradients = tuple[Tensor, Tensor, Tensor]


def reference(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    grad_x = conv2d_input(x.shape, weight, grad_output, stride, padding)
    grad_weight = conv2d_weight(x, weight.shape, grad_output, stride, padding)
    return grad_x, grad_weight, grad_output.sum((0, 2, 3))


@mistake
def input_gradient_overwritten(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """Where windows overlap, the later one's gradient replaces the earlier one's in `grad_x`. They
    add up: use `+=`.
    """
    padded = F.pad(torch.zeros_like(x), (padding,) * 4)
    for i, j in product(*map(range, grad_output.shape[2:])):
        part = torch.einsum("nf,fcuv->ncuv", grad_output[:, :, i, j], weight)
        padded[:, :, i * stride :, j * stride :][..., : part.shape[2], : part.shape[3]] = part
    return F.pad(padded, (-padding,) * 4), *reference(grad_output, x, weight, stride, padding)[1:]


@mistake
def input_gradient_overwritten_by_taps(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """Each tap of the kernel replaces what the others gave to `grad_x`. They add up: use `+=`."""
    padded = F.pad(torch.zeros_like(x), (padding,) * 4)
    for u, v in product(*map(range, weight.shape[2:])):
        part = torch.einsum("nfij,fc->ncij", grad_output, weight[:, :, u, v])
        padded[:, :, u::stride, v::stride][..., : part.shape[2], : part.shape[3]] = part
    return F.pad(padded, (-padding,) * 4), *reference(grad_output, x, weight, stride, padding)[1:]


@mistake
def weight_gradient_overwritten(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_weight` holds only the last window's part. The weights are shared, so every window adds
    to it: use `+=`.
    """
    last = torch.zeros_like(grad_output)
    last[..., -1, -1] = grad_output[..., -1, -1]
    grad_x, _, grad_bias = reference(grad_output, x, weight, stride, padding)
    return grad_x, reference(last, x, weight, stride, padding)[1], grad_bias


@mistake
def kernel_flipped_for_the_input(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_x` comes from a flipped kernel. A window gets the kernel as it stands; only if you
    slide a window over `grad_output` must you flip it.
    """
    return reference(grad_output, x, weight.flip(2, 3), stride, padding)


@mistake
def weight_gradient_flipped(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_weight` is flipped. Weight `(u, v)` goes with the pixel `u` rows down and `v` columns
    across.
    """
    grad_x, grad_weight, grad_bias = reference(grad_output, x, weight, stride, padding)
    return grad_x, grad_weight.flip(2, 3), grad_bias


@mistake
def weight_gradient_channels_first(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_weight` has the channel axis before the filter axis. It should have the shape of
    `weight`.
    """
    grad_x, grad_weight, grad_bias = reference(grad_output, x, weight, stride, padding)
    return grad_x, grad_weight.transpose(0, 1), grad_bias


@mistake
def keeps_the_padding(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_x` still includes the padding. Crop it to the shape of `x`."""
    return reference(grad_output, F.pad(x, (padding,) * 4), weight, stride)


@mistake
def crops_from_the_corner(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_x` is cropped from the corner of the padded gradient. The image starts at row and
    column `padding`.
    """
    padded, grad_weight, grad_bias = reference(
        grad_output, F.pad(x, (padding,) * 4), weight, stride
    )
    return padded[..., : x.shape[2], : x.shape[3]], grad_weight, grad_bias


@mistake
def empty_without_padding(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_x` is empty when `padding` is 0, because a slice that ends at `-0` ends at 0. End it at
    `padding + height`.
    """
    padded, grad_weight, grad_bias = reference(
        grad_output, F.pad(x, (padding,) * 4), weight, stride
    )
    return padded[..., padding:-padding, padding:-padding], grad_weight, grad_bias


@mistake
def left_over_pixels_dropped(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_x` is too small when the stride leaves pixels over. They still need their
    place in it.
    """
    grad_x = F.conv_transpose2d(grad_output, weight, None, stride, padding)
    return grad_x, *reference(grad_output, x, weight, stride, padding)[1:]


@mistake
def window_moves_by_one(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """Your windows move one pixel at a time. Output `(i, j)` came from the window at row `i *
    stride` and column `j * stride`.
    """
    rows, columns = (
        x.shape[axis] + 2 * padding - weight.shape[axis] + 1 - grad_output.shape[axis]
        for axis in (2, 3)
    )
    return reference(F.pad(grad_output, (0, columns, 0, rows)), x, weight, 1, padding)


@mistake
def averages_over_the_batch(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """You average the parameters' gradients over the batch. Sum them: any averaging is already in
    `grad_output`.
    """
    grad_x, grad_weight, grad_bias = reference(grad_output, x, weight, stride, padding)
    return grad_x, grad_weight / len(x), grad_bias / len(x)


@mistake
def weight_gradient_averaged(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_weight` is averaged over the batch. Sum it: any averaging is already in
    `grad_output`.
    """
    return reference(grad_output, x / len(x), weight, stride, padding)


@mistake
def bias_gradient_averaged(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_bias` is the mean of `grad_output`. The bias is added to every output, so it gets their
    sum.
    """
    return *reference(grad_output, x, weight, stride, padding)[:2], grad_output.mean((0, 2, 3))


@mistake
def bias_gradient_for_each_image(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_bias` still has a batch axis. The images share one bias, so sum over them too."""
    return *reference(grad_output, x, weight, stride, padding)[:2], grad_output.sum((2, 3))


@mistake
def bias_gradient_for_each_position(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_bias` is summed over the batch only. Sum over the rows and columns too."""
    return *reference(grad_output, x, weight, stride, padding)[:2], grad_output.sum(0)


@mistake
def one_bias_gradient_for_all(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_bias` is summed over the filters too. Each filter has its own bias."""
    return *reference(grad_output, x, weight, stride, padding)[:2], grad_output.sum()


@mistake
def bias_gradient_for_each_channel(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_bias` is added up once for each input channel. The bias is added only once to an
    output.
    """
    grad_x, grad_weight, grad_bias = reference(grad_output, x, weight, stride, padding)
    return grad_x, grad_weight, grad_bias * x.shape[1]


@mistake
def no_bias_gradient(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> tuple[Tensor, Tensor]:
    """You return two gradients. The third is the bias's."""
    return reference(grad_output, x, weight, stride, padding)[:2]


@mistake
def results_out_of_order(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """The weight's gradient comes first in your result. The order is `grad_x, grad_weight,
    grad_bias`.
    """
    grad_x, grad_weight, grad_bias = reference(grad_output, x, weight, stride, padding)
    return grad_weight, grad_x, grad_bias


@mistake
def input_gradient_from_the_last_product(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """Each product overwrites the one before in `grad_x`. Every filter and every window adds to it:
    use `+=`.
    """
    grad_x = input_gradient_overwritten(grad_output[:, -1:], x, weight[-1:], stride, padding)[0]
    return grad_x, *reference(grad_output, x, weight, stride, padding)[1:]


@mistake
def weight_gradient_from_the_last_product(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """Each product overwrites the one before in `grad_weight`. Every image and every window adds to
    it: use `+=`.
    """
    grad_x, _, grad_bias = reference(grad_output, x, weight, stride, padding)
    grad_weight = weight_gradient_overwritten(grad_output[-1:], x[-1:], weight, stride, padding)[1]
    return grad_x, grad_weight, grad_bias


@mistake
def bias_gradient_overwritten(
    grad_output: Tensor, x: Tensor, weight: Tensor, stride: int = 1, padding: int = 0
) -> Gradients:
    """`grad_bias` holds only the last output's gradient. Every output adds to it: use `+=`."""
    return *reference(grad_output, x, weight, stride, padding)[:2], grad_output[-1, :, -1, -1]

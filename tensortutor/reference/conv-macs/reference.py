import torch
import torch.nn.functional as F

from tensortutor.grader.authoring import mistake


def reference(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    weight = torch.empty(out_channels, in_channels, kernel, kernel)
    # A batch of no images has the output's shape, and nothing to compute.
    output = F.conv2d(torch.empty(0, in_channels, height, width), weight, None, stride, padding)
    return output.shape[1:].numel() * weight[0].numel()


def _positions(height: int, width: int, kernel: int, stride: int, padding: float) -> int:
    rows, columns = (int(n - kernel + 2 * padding) // stride + 1 for n in (height, width))
    return rows * columns


@mistake
def counts_the_weights(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """You count the weights. Each is used again at every output position."""
    return in_channels * out_channels * kernel**2


@mistake
def counts_two_operations(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """Your count is twice too large. A multiplication and its addition count as one."""
    return 2 * reference(in_channels, out_channels, height, width, kernel, stride, padding)


@mistake
def counts_the_bias(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """You count the bias as well. It is added, but never multiplied."""
    per_position = (in_channels * kernel**2 + 1) * out_channels
    return per_position * _positions(height, width, kernel, stride, padding)


@mistake
def uses_the_input_size(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """You count a window for every input pixel. There is one for every output position."""
    return in_channels * out_channels * kernel**2 * height * width


@mistake
def ignores_input_channels(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """The input channels are left out. Each output sums over all of them."""
    return reference(1, out_channels, height, width, kernel, stride, padding)


@mistake
def ignores_output_channels(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """You count a single filter. Each output channel has its own."""
    return reference(in_channels, 1, height, width, kernel, stride, padding)


@mistake
def kernel_not_squared(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """The kernel's size is used once. A window holds `kernel` × `kernel` values in each channel."""
    return in_channels * out_channels * kernel * _positions(height, width, kernel, stride, padding)


@mistake
def ignores_kernel(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """You count one product for each pair of channels. A window holds `kernel` × `kernel`
    of them.
    """
    return in_channels * out_channels * _positions(height, width, kernel, stride, padding)


@mistake
def ignores_stride(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """The stride has no effect. It leaves fewer output positions along both axes."""
    return reference(in_channels, out_channels, height, width, kernel, 1, padding)


@mistake
def ignores_padding(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """The padding has no effect. It adds output positions, and their products count."""
    return reference(in_channels, out_channels, height, width, kernel, stride)


@mistake
def padding_counted_once(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """The output size counts the padding once. It is on both sides: `2 * padding`."""
    positions = _positions(height, width, kernel, stride, padding / 2)
    return in_channels * out_channels * kernel**2 * positions


@mistake
def forgot_plus_one(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """The output's height and width lack the + 1, for the window's first position."""
    positions = _positions(height - stride, width - stride, kernel, stride, padding)
    return in_channels * out_channels * kernel**2 * positions


@mistake
def rounds_up(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """The output's size rounds up. A window that does not fit is dropped, so it rounds down."""
    positions = _positions(height + stride - 1, width + stride - 1, kernel, stride, padding)
    return in_channels * out_channels * kernel**2 * positions


@mistake
def kernel_doubled(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """You double the kernel's size where it should be squared."""
    positions = _positions(height, width, kernel, stride, padding)
    return in_channels * out_channels * kernel * 2 * positions


@mistake
def one_column_only(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """You count the output's rows but not its columns. It has `rows * columns` positions."""
    return reference(in_channels, out_channels, height + 2 * padding, kernel, kernel, stride)


@mistake
def misses_the_last_position(
    in_channels: int,
    out_channels: int,
    height: int,
    width: int,
    kernel: int,
    stride: int = 1,
    padding: int = 0,
) -> int:
    """A window that ends exactly at the edge is not counted. It fits: check where your `range`
    stops, or round down and add 1.
    """
    rows, columns = (len(range(0, n + 2 * padding - kernel, stride)) for n in (height, width))
    return rows * columns * out_channels * in_channels * kernel**2

from torch import nn

from tensortutor.grader.authoring import mistake


def reference(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    layer = nn.Conv2d(in_channels, out_channels, kernel, bias=bias, device="meta")
    return sum(parameter.numel() for parameter in layer.parameters())


@mistake
def no_bias(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    """The biases are never counted. Each filter has one, unless `bias` is false."""
    return in_channels * kernel**2 * out_channels


@mistake
def always_bias(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    """The biases are counted even when `bias` is false."""
    return (in_channels * kernel**2 + 1) * out_channels


@mistake
def bias_inverted(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    """The biases are counted when `bias` is false, and left out when it is true."""
    return (in_channels * kernel**2 + (not bias)) * out_channels


@mistake
def one_bias_in_all(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    """You count one bias for the whole layer. Each filter has its own."""
    return in_channels * kernel**2 * out_channels + bias


@mistake
def bias_for_each_input_channel(
    in_channels: int, out_channels: int, kernel: int, bias: bool = True
) -> int:
    """You count a bias for each input channel. There is one for each filter, that is, for each
    output channel.
    """
    return in_channels * kernel**2 * out_channels + bias * in_channels


@mistake
def bias_for_each_pair(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    """You count a bias for every pair of input and output channel. A filter has just one, however
    many channels it spans.
    """
    return (kernel**2 + bias) * in_channels * out_channels


@mistake
def kernel_not_squared(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    """The kernel's size is used once. It is a square of `kernel` × `kernel` weights."""
    return (in_channels * kernel + bias) * out_channels


@mistake
def kernel_doubled(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    """You double the kernel's size where it should be squared."""
    return (in_channels * kernel * 2 + bias) * out_channels


@mistake
def caret_for_power(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    """In Python `^` is exclusive or. A power is written `**`."""
    return (in_channels * (kernel ^ 2) + bias) * out_channels


@mistake
def kernel_fixed_at_three(
    in_channels: int, out_channels: int, kernel: int, bias: bool = True
) -> int:
    """You count a 3×3 kernel whatever `kernel` is."""
    return (in_channels * 9 + bias) * out_channels


@mistake
def ignores_kernel(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    """The kernel's size is left out, as in a dense layer. A filter has a grid of weights for each
    input channel.
    """
    return (in_channels + bias) * out_channels


@mistake
def ignores_input_channels(
    in_channels: int, out_channels: int, kernel: int, bias: bool = True
) -> int:
    """The input channels are left out. A filter spans all of them, with separate weights
    for each.
    """
    return (kernel**2 + bias) * out_channels


@mistake
def one_filter_only(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    """You count a single filter. The layer has one for each output channel."""
    return in_channels * kernel**2 + bias


@mistake
def one_set_of_weights(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    """Only the bias is multiplied by the number of filters. Each filter has its own weights too."""
    return in_channels * kernel**2 + bias * out_channels


@mistake
def adds_the_channels(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    """You add the input and output channels. Every filter reads every input channel, so they
    multiply.
    """
    return (in_channels + out_channels) * kernel**2 + bias * out_channels


@mistake
def channels_squared(in_channels: int, out_channels: int, kernel: int, bias: bool = True) -> int:
    """The input channels are squared along with the kernel's size. Square only `kernel`."""
    return ((in_channels * kernel) ** 2 + bias) * out_channels


@mistake
def nothing_without_bias(
    in_channels: int, out_channels: int, kernel: int, bias: bool = True
) -> int:
    """Without biases you count nothing at all. `a + b if bias else 0` means
    `(a + b) if bias else 0`: put brackets around the choice.
    """
    return reference(in_channels, out_channels, kernel) if bias else 0


@mistake
def caret_after_the_product(
    in_channels: int, out_channels: int, kernel: int, bias: bool = True
) -> int:
    """In Python `^` is exclusive or. A power is written `**`."""
    return (out_channels * in_channels * kernel ^ 2) + bias * out_channels

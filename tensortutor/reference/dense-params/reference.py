from torch import nn

from tensortutor.grader.authoring import mistake


def reference(height: int, width: int, channels: int, units: int, bias: bool = True) -> int:
    layer = nn.Linear(height * width * channels, units, bias, device="meta")
    return sum(parameter.numel() for parameter in layer.parameters())


@mistake
def no_bias(height: int, width: int, channels: int, units: int, bias: bool = True) -> int:
    """The biases are never counted. Each unit has one, unless `bias` is false."""
    return height * width * channels * units


@mistake
def always_bias(height: int, width: int, channels: int, units: int, bias: bool = True) -> int:
    """The biases are counted even when `bias` is false."""
    return (height * width * channels + 1) * units


@mistake
def bias_inverted(height: int, width: int, channels: int, units: int, bias: bool = True) -> int:
    """The biases are counted when `bias` is false, and left out when it is true."""
    return (height * width * channels + (not bias)) * units


@mistake
def one_bias_in_all(height: int, width: int, channels: int, units: int, bias: bool = True) -> int:
    """You count one bias for the whole layer. Each unit has its own."""
    return height * width * channels * units + bias


@mistake
def bias_for_each_input(
    height: int, width: int, channels: int, units: int, bias: bool = True
) -> int:
    """You count a bias for each input value. There is one for each unit."""
    return height * width * channels * (units + bias)


@mistake
def bias_for_each_channel(
    height: int, width: int, channels: int, units: int, bias: bool = True
) -> int:
    """You count a bias for each channel. There is one for each unit."""
    return height * width * channels * units + bias * channels


@mistake
def bias_for_each_pair(
    height: int, width: int, channels: int, units: int, bias: bool = True
) -> int:
    """Each unit gets a bias for every channel. It has just one, however many values it reads."""
    return (height * width + bias) * channels * units


@mistake
def ignores_channels(height: int, width: int, channels: int, units: int, bias: bool = True) -> int:
    """The channels are left out. Each channel of each pixel is a separate input."""
    return (height * width + bias) * units


@mistake
def ignores_pixels(height: int, width: int, channels: int, units: int, bias: bool = True) -> int:
    """The image's size is left out. A dense layer shares no weights between pixels."""
    return (channels + bias) * units


@mistake
def adds_the_sizes(height: int, width: int, channels: int, units: int, bias: bool = True) -> int:
    """You add the image's sizes. The number of values in it is their product."""
    return (height + width + channels + bias) * units


@mistake
def one_unit_only(height: int, width: int, channels: int, units: int, bias: bool = True) -> int:
    """You count a single unit. Each unit has its own weights and bias."""
    return height * width * channels + bias


@mistake
def one_set_of_weights(
    height: int, width: int, channels: int, units: int, bias: bool = True
) -> int:
    """Only the bias is multiplied by the number of units. Each has its own weights too."""
    return height * width * channels + bias * units


@mistake
def always_one_bias(height: int, width: int, channels: int, units: int, bias: bool = True) -> int:
    """You add 1 for the bias, whatever `bias` is. There is one for each unit, or none."""
    return height * width * channels * units + 1


@mistake
def nothing_without_bias(
    height: int, width: int, channels: int, units: int, bias: bool = True
) -> int:
    """Without biases you count nothing at all. `a + b if bias else 0` means
    `(a + b) if bias else 0`: put brackets around the choice.
    """
    return reference(height, width, channels, units) if bias else 0


@mistake
def always_three_channels(
    height: int, width: int, channels: int, units: int, bias: bool = True
) -> int:
    """You count three channels whatever `channels` is."""
    return reference(height, width, 3, units, bias)

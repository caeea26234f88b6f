import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(x: Tensor) -> Tensor:
    return F.adaptive_avg_pool2d(x, 1).flatten(1)


@mistake
def sums(x: Tensor) -> Tensor:
    """You add up each channel but never divide. The mean is the sum over `height * width`."""
    return x.sum((2, 3))


@mistake
def takes_the_maximum(x: Tensor) -> Tensor:
    """You take each channel's largest value. This layer takes its mean."""
    return x.amax((2, 3))


@mistake
def keeps_the_spatial_axes(x: Tensor) -> Tensor:
    """Your result has shape (N, C, 1, 1). Drop the last two axes."""
    return x.mean((2, 3), keepdim=True)


@mistake
def squeezes_too_much(x: Tensor) -> Tensor:
    """A bare `squeeze()` also removes a batch or channel axis of size 1. Name the axes to
    remove.
    """
    return reference(x).squeeze()


@mistake
def averages_the_channels(x: Tensor) -> Tensor:
    """You average over the channels. They stay apart; average over rows and columns, axes
    2 and 3.
    """
    return x.mean(1)


@mistake
def channels_last(x: Tensor) -> Tensor:
    """You average over axes 1 and 2, as if the channels came last. In (N, C, H, W), rows and
    columns are axes 2 and 3.
    """
    return x.mean((1, 2))


@mistake
def averages_images_and_channels(x: Tensor) -> Tensor:
    """You average over axes 0 and 1. `dim` names the axes that disappear, not those that stay."""
    return x.mean((0, 1))


@mistake
def averages_the_batch(x: Tensor) -> Tensor:
    """You average over the images too. Each image keeps its own means."""
    return x.mean((0, 2, 3))


@mistake
def one_mean_for_each_image(x: Tensor) -> Tensor:
    """You average over the channels too. Each channel keeps its own mean."""
    return x.mean((1, 2, 3))


@mistake
def averages_everything(x: Tensor) -> Tensor:
    """Without `dim`, `mean` reduces the whole tensor to one number. Name the row and
    column axes.
    """
    return x.mean()


@mistake
def rows_only(x: Tensor) -> Tensor:
    """You average over the rows but not the columns. Both axes must go."""
    return x.mean(2)


@mistake
def columns_only(x: Tensor) -> Tensor:
    """You average over the columns but not the rows. Both axes must go."""
    return x.mean(3)


@mistake
def divides_by_one_side(x: Tensor) -> Tensor:
    """You divide by one side of the image. It holds `height * width` values."""
    return x.sum((2, 3)) / x.shape[2]


@mistake
def divides_by_the_width(x: Tensor) -> Tensor:
    """You divide by the width alone. A channel holds `height * width` values."""
    return x.sum((2, 3)) / x.shape[3]


@mistake
def missing_brackets(x: Tensor) -> Tensor:
    """`total / height * width` multiplies by the width. Write `total / (height * width)`."""
    return x.sum((2, 3)) / x.shape[2] * x.shape[3]


@mistake
def divides_by_the_sum_of_sides(x: Tensor) -> Tensor:
    """You divide by `height + width`. A channel holds `height * width` values."""
    return x.sum((2, 3)) / (x.shape[2] + x.shape[3])


@mistake
def divides_by_the_channels_too(x: Tensor) -> Tensor:
    """Your divisor counts the channels too. Each mean is over `height * width` values."""
    return reference(x) / x.shape[1]

import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(x: Tensor) -> Tensor:
    return F.relu(x)


@mistake
def absolute_value(x: Tensor) -> Tensor:
    """Negative values become positive. They should become 0."""
    return x.abs()


@mistake
def keeps_the_negatives(x: Tensor) -> Tensor:
    """You keep the negative values and zero the positive ones. Check the direction of your
    comparison.
    """
    return x.clamp(max=0)


@mistake
def returns_the_mask(x: Tensor) -> Tensor:
    """You return 1 for every positive value, which is ReLU's gradient. Positive values should pass
    unchanged.
    """
    return (x > 0).float()


@mistake
def returns_the_inclusive_mask(x: Tensor) -> Tensor:
    """You return the comparison itself. Use it to choose between `x` and 0."""
    return (x >= 0).float()


@mistake
def returns_the_input(x: Tensor) -> Tensor:
    """Negative values pass unchanged. Most tensor methods return a new tensor: keep their
    result.
    """
    return x


@mistake
def drops_the_negatives(x: Tensor) -> Tensor:
    """Indexing with a mask removes the other values and loses the shape. They should stay in place,
    as zeros.
    """
    return x[x > 0]


@mistake
def capped_at_one(x: Tensor) -> Tensor:
    """Your values never exceed 1. ReLU has no upper limit."""
    return x.clamp(0, 1)


@mistake
def capped_at_six(x: Tensor) -> Tensor:
    """Your values never exceed 6. That is ReLU6; plain ReLU has no upper limit."""
    return F.relu6(x)


@mistake
def leaky(x: Tensor) -> Tensor:
    """Negative values are scaled down, as in a leaky ReLU. They should become exactly 0."""
    return F.leaky_relu(x)


@mistake
def threshold_at_one(x: Tensor) -> Tensor:
    """Small positive values become 0 too. Compare with 0, not with 1."""
    return torch.where(x > 1, x, 0)


@mistake
def largest_value(x: Tensor) -> tuple[Tensor, Tensor]:
    """With a number as its second argument, `torch.max` reduces along that axis. `torch.maximum`
    compares two tensors value by value.
    """
    return x.max(0)


@mistake
def doubled(x: Tensor) -> Tensor:
    """Positive values come out doubled: `x + |x|` still has to be halved."""
    return x + x.abs()


@mistake
def maximum_along_an_axis(x: Tensor) -> Tensor:
    """In `torch.max(x, 0)` the 0 is an axis, so you get the largest value along it. To compare
    each value with zero, pass a tensor of zeros.
    """
    return x.max(0).values

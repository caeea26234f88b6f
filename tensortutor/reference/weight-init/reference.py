import math

import torch
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    mistake,
)


def reference(weight: Tensor) -> Tensor:
    return nn.init.kaiming_normal_(weight, nonlinearity="relu")


@mistake
def not_in_place(weight: Tensor) -> Tensor:
    """The caller's tensor keeps its old values. Assigning to the name `weight` does not reach it:
    use a method such as `normal_` or `copy_`.
    """
    return reference(weight.clone())


@mistake
def returns_a_copy(weight: Tensor) -> Tensor:
    """You fill the tensor, but return another object. Return `weight` itself."""
    return reference(weight).clone()


@mistake
def same_every_time(weight: Tensor) -> Tensor:
    """Every call gives the same values, so layers of one shape would start alike. Draw new ones,
    without setting the seed.
    """
    torch.manual_seed(0)
    return reference(weight)


@mistake
def never_negative(weight: Tensor) -> Tensor:
    """None of your weights is negative. `torch.rand` draws from 0 to 1; the normal distribution is
    `torch.randn` or `normal_`.
    """
    return weight.uniform_(0, math.sqrt(2 / weight.shape[1]))


@mistake
def uses_fan_out(weight: Tensor) -> Tensor:
    """You divide by the number of outputs. The inputs run along axis 1, so fan_in is
    `weight.shape[1]`.
    """
    return nn.init.kaiming_normal_(weight, mode="fan_out")


@mistake
def no_factor_of_two(weight: Tensor) -> Tensor:
    """Your variance is `1 / fan_in`. A ReLU zeroes half of the values, and the factor 2 makes up
    for that.
    """
    return nn.init.kaiming_normal_(weight, nonlinearity="linear")


@mistake
def xavier(weight: Tensor) -> Tensor:
    """`2 / (fan_in + fan_out)` is Xavier's variance. Kaiming's uses fan_in alone."""
    return nn.init.xavier_normal_(weight)


@mistake
def variance_for_deviation(weight: Tensor) -> Tensor:
    """`2 / fan_in` is the variance. The standard deviation is its square root."""
    return weight.normal_(0, 2 / weight.shape[1])


@mistake
def not_scaled(weight: Tensor) -> Tensor:
    """Your weights have a standard deviation of 1, whatever the size of the layer. Scale them by
    `sqrt(2 / fan_in)`.
    """
    return weight.normal_()


@mistake
def uniform(weight: Tensor) -> Tensor:
    """You draw from a uniform distribution. That is Kaiming's other variant; this problem asks for
    the normal one.
    """
    return nn.init.kaiming_uniform_(weight)


@mistake
def keeps_the_old_values(weight: Tensor) -> Tensor:
    """The result depends on what the tensor held before. Overwrite its values; do not scale them or
    add to them.
    """
    return weight.mul_(math.sqrt(2 / weight.shape[1]))


@mistake
def two_outside_the_root(weight: Tensor) -> Tensor:
    """Your standard deviation is `2 / sqrt(fan_in)`. The 2 belongs under the root."""
    return weight.normal_(0, 2 / math.sqrt(weight.shape[1]))


@mistake
def fan_in_outside_the_root(weight: Tensor) -> Tensor:
    """Your standard deviation is `sqrt(2) / fan_in`. fan_in belongs under the root."""
    return weight.normal_(0, math.sqrt(2) / weight.shape[1])


@mistake
def counts_every_value(weight: Tensor) -> Tensor:
    """You divide by the number of all weights. fan_in is `weight.shape[1]`."""
    return weight.normal_(0, math.sqrt(2 / weight.numel()))


@mistake
def upside_down(weight: Tensor) -> Tensor:
    """Your weights grow with the number of inputs. Their variance is `2 / fan_in`."""
    return weight.normal_(0, math.sqrt(weight.shape[1] / 2))


@mistake
def off_centre(weight: Tensor) -> Tensor:
    """The spread is right, but the mean is not 0."""
    return reference(weight).add_(1)


@mistake
def no_spread(weight: Tensor) -> Tensor:
    """All weights get one value. Draw a number for each, with a standard deviation above 0:
    `normal_` takes it second, and `2 // fan_in` is 0.
    """
    return weight.zero_()


@mistake
def shared_draws(weight: Tensor) -> Tensor:
    """Many weights get the same number, as when one row is broadcast. Draw in the full shape of
    `weight`.
    """
    return weight.copy_(reference(weight[:1].clone()))

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.fusion import fuse_conv_bn_weights

from tensortutor.grader.authoring import mistake

Folded = tuple[Tensor, Tensor]


def reference(
    weight: Tensor,
    bias: Tensor | None,
    gamma: Tensor,
    beta: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    eps: float = 1e-5,
) -> Folded:
    return fuse_conv_bn_weights(weight, bias, running_mean, running_var, eps, gamma, beta)


class Layers(NamedTuple):
    """The arguments, so that a mistake need name only what it gets wrong."""

    weight: Tensor
    bias: Tensor | None
    gamma: Tensor
    beta: Tensor
    running_mean: Tensor
    running_var: Tensor
    eps: float = 1e-5

    @property
    def scale(self) -> Tensor:
        return self.gamma / (self.running_var + self.eps).sqrt()

    @property
    def old_bias(self) -> Tensor:
        return torch.zeros_like(self.beta) if self.bias is None else self.bias

    def folded(self, **changes: Any) -> Folded:
        return reference(*self._replace(**changes))


def _on_layers(fold: Callable[[Layers], Folded]) -> Callable[..., Folded]:
    return functools.wraps(fold)(lambda *args, **kwargs: fold(Layers(*args, **kwargs)))


@mistake
@_on_layers
def no_square_root(layers: Layers) -> Folded:
    """You divide by the variance. Divide by its square root."""
    return layers.folded(running_var=(layers.running_var + layers.eps) ** 2, eps=0)


@mistake
@_on_layers
def eps_outside_the_root(layers: Layers) -> Folded:
    """You add `eps` after the square root. It belongs inside, with the variance."""
    return layers.folded(running_var=(layers.running_var.sqrt() + layers.eps) ** 2, eps=0)


@mistake
@_on_layers
def no_eps(layers: Layers) -> Folded:
    """`eps` is never added to the variance."""
    return layers.folded(eps=0)


@mistake
@_on_layers
def fixed_eps(layers: Layers) -> Folded:
    """You always add 1e-5 to the variance. Use the `eps` that you are given."""
    return layers.folded(eps=1e-5)


@mistake
@_on_layers
def multiplies_by_the_deviation(layers: Layers) -> Folded:
    """You multiply by the standard deviation. Batch norm divides by it."""
    return layers.folded(running_var=1 / (layers.running_var + layers.eps), eps=0)


@mistake
@_on_layers
def no_gamma(layers: Layers) -> Folded:
    """`gamma` is left out. It scales both the weight and the bias."""
    return layers.folded(gamma=torch.ones_like(layers.gamma))


@mistake
@_on_layers
def no_gamma_in_the_bias(layers: Layers) -> Folded:
    """The new bias is divided by the standard deviation but not multiplied by `gamma`. It takes the
    same scale as the weight.
    """
    return layers.folded()[0], layers.folded(gamma=torch.ones_like(layers.gamma))[1]


@mistake
@_on_layers
def no_beta(layers: Layers) -> Folded:
    """`beta` is never added to the new bias."""
    return layers.folded(beta=torch.zeros_like(layers.beta))


@mistake
@_on_layers
def beta_scaled(layers: Layers) -> Folded:
    """`beta` is scaled along with the rest. Batch norm adds it last."""
    return layers.folded(beta=layers.beta * layers.scale)


@mistake
@_on_layers
def no_mean(layers: Layers) -> Folded:
    """The running mean is never subtracted. It belongs in the new bias."""
    return layers.folded(running_mean=torch.zeros_like(layers.beta))


@mistake
@_on_layers
def mean_added(layers: Layers) -> Folded:
    """The running mean is added. Batch norm subtracts it."""
    return layers.folded(running_mean=-layers.running_mean)


@mistake
@_on_layers
def mean_not_scaled(layers: Layers) -> Folded:
    """The running mean is subtracted after scaling. Batch norm subtracts it first, so it is scaled
    too.
    """
    return layers.folded(running_mean=layers.running_mean / layers.scale)


@mistake
@_on_layers
def old_bias_dropped(layers: Layers) -> Folded:
    """The convolution's own bias is left out of the new one."""
    return layers.folded(bias=None)


@mistake
@_on_layers
def old_bias_not_scaled(layers: Layers) -> Folded:
    """The convolution's bias is added after scaling. It comes before the batch norm, so it is
    scaled too.
    """
    return layers.folded(bias=layers.old_bias / layers.scale)


@mistake
@_on_layers
def bias_and_mean_not_scaled(layers: Layers) -> Folded:
    """`bias - running_mean` is never scaled. It takes the same factor as the weight."""
    return layers.folded()[0], layers.old_bias - layers.running_mean + layers.beta


@mistake
@_on_layers
def bias_and_mean_swapped(layers: Layers) -> Folded:
    """You subtract the bias from the mean. Batch norm subtracts the mean from the convolution's
    output.
    """
    return layers.folded(bias=-layers.old_bias, running_mean=-layers.running_mean)


@mistake
@_on_layers
def weight_unchanged(layers: Layers) -> Folded:
    """The weight comes back unchanged. Each filter must be multiplied by its channel's scale."""
    return layers.weight, layers.folded()[1]


@mistake
@_on_layers
def scales_the_columns(layers: Layers) -> Folded:
    """The scale is broadcast along the kernel's columns, the last axis. It belongs to the filters,
    the first: view it as `(F, 1, 1, 1)`.
    """
    return layers.weight * layers.scale, layers.folded()[1]


@mistake
@_on_layers
def scales_the_input_channels(layers: Layers) -> Folded:
    """The scale is broadcast along the input channels. It belongs to the filters, the weight's
    first axis: view it as `(F, 1, 1, 1)`.
    """
    return layers.weight * layers.scale.view(-1, 1, 1), layers.folded()[1]


@mistake
@_on_layers
def bias_uses_the_broadcast_scale(layers: Layers) -> Folded:
    """The new bias has four axes, because it uses the scale that you reshaped for the weight. Use
    the flat one.
    """
    shift = (layers.old_bias - layers.running_mean) * layers.scale.view(-1, 1, 1, 1)
    return layers.folded()[0], shift + layers.beta


@mistake
@_on_layers
def results_out_of_order(layers: Layers) -> Folded:
    """The bias comes first in your result. Return `new_weight, new_bias`."""
    return layers.folded()[::-1]


@mistake
@_on_layers
def beta_subtracted(layers: Layers) -> Folded:
    """`beta` is subtracted. Batch norm adds it."""
    return layers.folded(beta=-layers.beta)


@mistake
@_on_layers
def gamma_loses_its_sign(layers: Layers) -> Folded:
    """A negative `gamma` loses its sign, as it does when squared under the root. Keep it."""
    return layers.folded(gamma=layers.gamma.abs())

from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import (
    alternative,
    mistake,
)


def reference(
    x: Tensor,
    gamma: Tensor,
    beta: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    eps: float = 1e-5,
    momentum: float = 0.1,
    training: bool = True,
) -> Tensor:
    return F.batch_norm(x, running_mean, running_var, gamma, beta, training, momentum, eps)


def _by_hand(
    x: Tensor,
    gamma: Tensor,
    beta: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    eps: float = 1e-5,
    momentum: float = 0.1,
    training: bool = True,
    *,
    correction: int = 0,
    divisor: Callable[[Tensor, float], Tensor] = lambda variance, eps: (variance + eps).sqrt(),
    tracked: Callable[[Tensor], Tensor] = lambda x: x.var(0),
    detach_batch: bool = False,
    detach_update: bool = True,
    always_running: bool = False,
    always_update: bool = False,
    batch_axis: int | None = 0,
) -> Tensor:
    """With no keyword given, the same as the reference."""
    if training or always_update:
        seen = x.detach() if detach_update else x
        running_mean.lerp_(seen.mean(batch_axis), momentum)
        running_var.lerp_(tracked(seen), momentum)
    mean, variance = running_mean, running_var
    if training and not always_running:
        batch = x.detach() if detach_batch else x
        variance, mean = torch.var_mean(batch, batch_axis, correction=correction)
    return gamma * (x - mean) / divisor(variance, eps) + beta


def _with(tensors: tuple[Any, ...], place: int, value: Tensor | None) -> tuple[Any, ...]:
    return (*tensors[:place], value, *tensors[place + 1 :])


@alternative
def biased_running_variance(*tensors: Any, **settings: Any) -> Tensor:
    return _by_hand(*tensors, **settings, tracked=lambda x: x.var(0, correction=0))


@mistake
def unbiased_output(*tensors: Any, **settings: Any) -> Tensor:
    """You normalise with the variance that divides by N − 1, which is what `var` gives by default.
    The output needs `correction=0`.
    """
    return _by_hand(*tensors, **settings, correction=1)


@mistake
def eps_outside_the_root(*tensors: Any, **settings: Any) -> Tensor:
    """You add `eps` to the standard deviation. It is added to the variance, under the root."""
    return _by_hand(*tensors, **settings, divisor=lambda variance, eps: variance.sqrt() + eps)


@mistake
def no_eps(*tensors: Any, **settings: Any) -> Tensor:
    """`eps` is never added, so a nearly constant feature is blown up. Add it to the variance."""
    return _by_hand(*tensors, **settings, divisor=lambda variance, eps: variance.sqrt())


@mistake
def no_square_root(*tensors: Any, **settings: Any) -> Tensor:
    """You divide by the variance. Divide by its square root."""
    return _by_hand(*tensors, **settings, divisor=lambda variance, eps: variance + eps)


@mistake
def not_in_place(*tensors: Any, **settings: Any) -> Tensor:
    """The caller's running statistics never change. Assigning to their names does not reach them:
    use `copy_`, `mul_` and `add_`, or `lerp_`.
    """
    return variance_not_updated(*_with(tensors, 3, tensors[3].clone()), **settings)


@mistake
def momentum_reversed(*tensors: Any, **settings: Any) -> Tensor:
    """The momentum is the wrong way round. It is the weight of the new batch, and the old value
    gets `1 - momentum`.
    """
    settings["momentum"] = 1 - settings.get("momentum", 0.1)
    return reference(*tensors, **settings)


@mistake
def fixed_momentum(*tensors: Any, **settings: Any) -> Tensor:
    """You always update with 0.1. Use the argument `momentum`."""
    settings["momentum"] = 0.1
    return reference(*tensors, **settings)


@mistake
def overwrites_the_statistics(*tensors: Any, **settings: Any) -> Tensor:
    """The running statistics are replaced by the batch's. They should move only part of the way."""
    settings["momentum"] = 1.0
    return reference(*tensors, **settings)


@mistake
def always_training(*tensors: Any, **settings: Any) -> Tensor:
    """`training=False` has no effect. In eval mode, normalise with the running statistics and leave
    them as they are.
    """
    settings["training"] = True
    return _by_hand(*tensors, **settings)


@mistake
def updates_in_eval(*tensors: Any, **settings: Any) -> Tensor:
    """The running statistics change in eval mode too. Update them only in training."""
    return _by_hand(*tensors, **settings, always_update=True)


@mistake
def running_statistics_in_training(*tensors: Any, **settings: Any) -> Tensor:
    """In training you normalise with the running statistics. Use the batch's own; the running ones
    are for eval mode.
    """
    return _by_hand(*tensors, **settings, always_running=True)


@mistake
def detached_statistics(*tensors: Any, **settings: Any) -> Tensor:
    """Your output is right, but the batch's mean and variance are cut off from autograd. Detach
    them only for the running update.
    """
    return _by_hand(*tensors, **settings, detach_batch=True)


@mistake
def statistics_in_the_graph(*tensors: Any, **settings: Any) -> Tensor:
    """The running statistics become part of the autograd graph, which would then grow with every
    batch. Update them under `torch.no_grad()`.
    """
    return _by_hand(*tensors, **settings, detach_update=False)


@mistake
def variance_not_updated(*tensors: Any, **settings: Any) -> Tensor:
    """`running_mean` is updated, but `running_var` keeps its old values."""
    return reference(*_with(tensors, 4, tensors[4].clone()), **settings)


@mistake
def tracks_the_deviation(*tensors: Any, **settings: Any) -> Tensor:
    """`running_var` moves towards the batch's standard deviation. It should track the variance."""
    return _by_hand(*tensors, **settings, tracked=lambda x: x.std(0))


@mistake
def no_scale_or_shift(*tensors: Any, **settings: Any) -> Tensor:
    """`gamma` and `beta` have no effect. Apply them after normalising."""
    return no_shift(*_with(tensors, 1, None), **settings)


@mistake
def mean_not_updated(*tensors: Any, **settings: Any) -> Tensor:
    """`running_var` is updated, but `running_mean` keeps its old values."""
    return reference(*_with(tensors, 3, tensors[3].clone()), **settings)


@mistake
def tracks_eps(*tensors: Any, **settings: Any) -> Tensor:
    """`eps` goes into `running_var`, so eval mode would add it twice. Track the variance alone."""
    eps = settings.get("eps", 1e-5)
    return _by_hand(*tensors, **settings, tracked=lambda x: x.var(0) + eps)


@mistake
def updated_statistics_in_training(*tensors: Any, **settings: Any) -> Tensor:
    """In training you normalise with the running statistics that you have just updated. Use the
    batch's own; the running ones are for eval mode.
    """
    return _by_hand(
        *tensors, **settings, always_running=True, tracked=lambda x: x.var(0, correction=0)
    )


@mistake
def batch_statistics_in_eval(*tensors: Any, **settings: Any) -> Tensor:
    """In eval mode you normalise with the batch's statistics. Use the running ones."""
    if not settings.get("training", True):
        tensors = (*tensors[:3], *(statistic.clone() for statistic in tensors[3:]))
    return always_training(*tensors, **settings)


@mistake
def over_everything(*tensors: Any, **settings: Any) -> Tensor:
    """You take one mean and one variance for the whole batch. Each column needs its own: use
    `dim=0`.
    """
    return _by_hand(*tensors, **settings, batch_axis=None)


@mistake
def old_value_kept_whole(*tensors: Any, **settings: Any) -> Tensor:
    """The running statistics only ever gain the batch's share. Multiply the old value by `1 -
    momentum`.
    """
    before = tensors[3].clone()
    output = reference(*tensors, **settings)
    if settings.get("training", True):
        tensors[3].data += settings.get("momentum", 0.1) * before
    return output


@mistake
def no_shift(*tensors: Any, **settings: Any) -> Tensor:
    """`beta` is never added."""
    return reference(*_with(tensors, 2, None), **settings)

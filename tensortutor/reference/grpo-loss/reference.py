from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from tensortutor.grader.authoring import (
    mistake,
)


def reference(logps: Tensor, rewards: Tensor, group_ids: Tensor, eps: float = 1e-5) -> Tensor:
    return _loss(logps, rewards, group_ids, eps)


def _spread(rewards: Tensor) -> Tensor:
    return rewards.std(correction=0)


def _loss(
    logps: Tensor,
    rewards: Tensor,
    group_ids: Tensor,
    eps: float = 1e-5,
    *,
    divisor: Callable[[Tensor, float], Tensor | float] = lambda r, eps: _spread(r) + eps,
    centred: bool = True,
    detached: bool = True,
    weight: Callable[[Tensor], Tensor | float] = lambda members: 1 / len(members),
) -> Tensor:
    total = torch.zeros(())
    for group in group_ids.unique():
        members = group_ids == group
        own = (rewards.detach() if detached else rewards)[members]
        advantages = (own - own.mean() if centred else own) / divisor(own, eps)
        total = total - weight(members) * (advantages * logps[members]).sum()
    return total


@mistake
def unbiased_deviation(*tensors: Any, **settings: Any) -> Tensor:
    """Your standard deviation divides by one less than the group's size, which is `std`'s default.
    Some libraries do so, but it is undefined for a group of one. Pass `correction=0`.
    """
    return _loss(*tensors, **settings, divisor=lambda r, eps: r.std() + eps)


@mistake
def ignores_the_groups(*tensors: Any, **settings: Any) -> Tensor:
    """You normalise over the whole batch, so answers to easy prompts would always look good. Each
    group needs its own mean and standard deviation.
    """
    return _loss(tensors[0], tensors[1], torch.zeros_like(tensors[2]), **settings)


@mistake
def only_centred(*tensors: Any, **settings: Any) -> Tensor:
    """You subtract the group's mean, but do not divide by its standard deviation."""
    return _loss(*tensors, **settings, divisor=lambda r, eps: 1)


@mistake
def not_centred(*tensors: Any, **settings: Any) -> Tensor:
    """The group's mean is not subtracted, so even its worst answer is encouraged."""
    return _loss(*tensors, **settings, centred=False)


@mistake
def divides_by_the_variance(*tensors: Any, **settings: Any) -> Tensor:
    """You divide by the variance. Divide by its square root."""
    return _loss(*tensors, **settings, divisor=lambda r, eps: _spread(r) ** 2 + eps)


@mistake
def eps_under_the_root(*tensors: Any, **settings: Any) -> Tensor:
    """`eps` is added to the variance. Here it is added to the standard deviation."""
    return _loss(*tensors, **settings, divisor=lambda r, eps: (_spread(r) ** 2 + eps).sqrt())


@mistake
def no_eps(*tensors: Any, **settings: Any) -> Tensor:
    """`eps` is never added, so a group whose rewards are all equal gives 0 / 0."""
    settings["eps"] = 0
    return _loss(*tensors, **settings)


@mistake
def no_minus(*tensors: Any, **settings: Any) -> Tensor:
    """The sign is wrong. Good answers should become more likely, so the loss is minus the mean."""
    return -_loss(*tensors, **settings)


@mistake
def sums_the_batch(*tensors: Any, **settings: Any) -> Tensor:
    """You add up the answers' terms. Take their mean."""
    return _loss(*tensors, **settings, weight=lambda members: 1)


@mistake
def mean_of_the_groups(*tensors: Any, **settings: Any) -> Tensor:
    """You average within each group and then over the groups, so answers in small groups count for
    more. Take one mean over all answers.
    """
    count = len(tensors[2].unique())
    return _loss(*tensors, **settings, weight=lambda members: 1 / (count * members.sum()))


@mistake
def advantages_not_detached(*tensors: Any, **settings: Any) -> Tensor:
    """A gradient flows into `rewards`. The advantages are constants: detach them."""
    return _loss(*tensors, **settings, detached=False)


@mistake
def unbiased_in_larger_groups(*tensors: Any, **settings: Any) -> Tensor:
    """Your standard deviation divides by one less than the group's size, which is `std`'s default.
    Pass `correction=0`; a group of one then needs no special case.
    """
    return _loss(*tensors, **settings, divisor=lambda r, eps: r.std() + eps if len(r) > 1 else 1)


@mistake
def raw_rewards(*tensors: Any, **settings: Any) -> Tensor:
    """You weight the log-probabilities by the rewards themselves. Use the advantages."""
    return _loss(*tensors, **settings, centred=False, divisor=lambda r, eps: 1)


@mistake
def probabilities(*tensors: Any, **settings: Any) -> Tensor:
    """You apply `exp` to `logps`. The advantages multiply the logarithms themselves."""
    return _loss(tensors[0].exp(), *tensors[1:], **settings)


@mistake
def divides_by_the_groups(*tensors: Any, **settings: Any) -> Tensor:
    """You divide the sum by the number of groups. Take the mean over all answers."""
    return _loss(*tensors, **settings, weight=lambda members: 1 / len(tensors[2].unique()))

from collections.abc import Callable, Sequence
from typing import Any

from torch import Tensor

from tensortutor.grader.authoring import (
    mistake,
)


def reference(
    new_logps: Tensor, old_logps: Tensor, advantages: Tensor, clip_ratio: float = 0.2
) -> Tensor:
    return _loss(new_logps, old_logps, advantages, clip_ratio)


def _loss(
    new: Tensor,
    old: Tensor,
    advantages: Tensor,
    clip_ratio: float = 0.2,
    *,
    constant: Sequence[str] = ("old", "advantages"),
    ratio: Callable[[Tensor, Tensor], Tensor] = lambda new, old: (new - old).exp(),
    gain: Callable[[Tensor, Tensor, Tensor], Tensor] = lambda r, clipped, a: (r * a).minimum(
        clipped * a
    ),
) -> Tensor:
    ratios = ratio(new, old.detach() if "old" in constant else old)
    advantages = advantages.detach() if "advantages" in constant else advantages
    return -gain(ratios, ratios.clamp(1 - clip_ratio, 1 + clip_ratio), advantages).mean()


@mistake
def no_minus(*tensors: Any, **settings: Any) -> Tensor:
    """The sign is wrong. The objective is to be raised, so the loss is minus it."""
    return -_loss(*tensors, **settings)


@mistake
def sums_the_batch(*tensors: Any, **settings: Any) -> Tensor:
    """You add up the actions' terms. Take their mean."""
    return _loss(*tensors, **settings) * len(tensors[0])


@mistake
def no_clipping(*tensors: Any, **settings: Any) -> Tensor:
    """Nothing is clipped, so one batch could move the policy without limit."""
    return _loss(*tensors, **settings, gain=lambda r, clipped, a: r * a)


@mistake
def always_clipped(*tensors: Any, **settings: Any) -> Tensor:
    """You use only the clipped term, so a change in the wrong direction gets no gradient to undo
    it. Take the minimum of both terms.
    """
    return _loss(*tensors, **settings, gain=lambda r, clipped, a: clipped * a)


@mistake
def takes_the_maximum(*tensors: Any, **settings: Any) -> Tensor:
    """You take the larger term. PPO is pessimistic, and takes the smaller."""
    return _loss(*tensors, **settings, gain=lambda r, clipped, a: (r * a).maximum(clipped * a))


@mistake
def minimum_of_the_ratios(*tensors: Any, **settings: Any) -> Tensor:
    """You take the smaller ratio and then multiply, which is wrong for a negative advantage.
    Multiply first.
    """
    return _loss(*tensors, **settings, gain=lambda r, clipped, a: r.minimum(clipped) * a)


@mistake
def minimum_of_the_means(*tensors: Any, **settings: Any) -> Tensor:
    """You average each term and then take the minimum. Take it for each action, and
    average last.
    """
    return _loss(
        *tensors,
        **settings,
        gain=lambda r, clipped, a: (r * a).mean().minimum((clipped * a).mean()),
    )


@mistake
def no_exp(*tensors: Any, **settings: Any) -> Tensor:
    """You use the difference of the log-probabilities as the ratio. The ratio is `exp` of that."""
    return _loss(*tensors, **settings, ratio=lambda new, old: new - old)


@mistake
def divides_the_logarithms(*tensors: Any, **settings: Any) -> Tensor:
    """You divide one log-probability by the other. The ratio of the probabilities is `exp` of their
    difference.
    """
    return _loss(*tensors, **settings, ratio=lambda new, old: new / old)


@mistake
def ratio_upside_down(*tensors: Any, **settings: Any) -> Tensor:
    """Your ratio is old over new. It should be new over old."""
    return _loss(*tensors, **settings, ratio=lambda new, old: (old - new).exp())


@mistake
def fixed_clip_ratio(*tensors: Any, **settings: Any) -> Tensor:
    """You always clip at 0.8 and 1.2. Use the argument `clip_ratio`."""
    return _loss(*tensors)


@mistake
def nothing_detached(*tensors: Any, **settings: Any) -> Tensor:
    """Gradients flow into `old_logps` and `advantages`. Both are constants here: detach them."""
    return _loss(*tensors, **settings, constant=[])


@mistake
def old_policy_not_detached(*tensors: Any, **settings: Any) -> Tensor:
    """A gradient flows into `old_logps`. The old policy is a constant: detach it."""
    return _loss(*tensors, **settings, constant=["advantages"])


@mistake
def advantages_not_detached(*tensors: Any, **settings: Any) -> Tensor:
    """A gradient flows into `advantages`, so training would change the critic to flatter the
    policy. Detach them.
    """
    return _loss(*tensors, **settings, constant=["old"])


@mistake
def clips_around_zero(*tensors: Any, **settings: Any) -> Tensor:
    """You clip the ratio to a range around 0. An unchanged policy has ratio 1, so the range lies
    around 1.
    """
    width = settings.get("clip_ratio", 0.2)
    return _loss(*tensors, gain=lambda r, _, a: (r * a).minimum(r.clamp(-width, width) * a))


@mistake
def clips_the_product(*tensors: Any, **settings: Any) -> Tensor:
    """You clip the ratio times the advantage. Clip the ratio alone, and then multiply."""
    width = settings.get("clip_ratio", 0.2)
    return _loss(
        *tensors, gain=lambda r, _, a: (r * a).minimum((r * a).clamp(1 - width, 1 + width))
    )


@mistake
def clipped_term_without_advantage(*tensors: Any, **settings: Any) -> Tensor:
    """The clipped ratio is not multiplied by the advantage. Both terms are."""
    return _loss(*tensors, **settings, gain=lambda r, clipped, a: (r * a).minimum(clipped))


@mistake
def normalises_the_advantages(*tensors: Any, **settings: Any) -> Tensor:
    """You normalise the advantages, as many trainers do beforehand. Here, use them as they are."""
    new, old, given = tensors
    return _loss(new, old, (given - given.mean()) / (given.std() + 1e-8), **settings)

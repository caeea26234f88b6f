from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import (
    mistake,
)


def reference(
    policy_chosen_logps: Tensor,
    policy_rejected_logps: Tensor,
    ref_chosen_logps: Tensor,
    ref_rejected_logps: Tensor,
    beta: float = 0.1,
) -> Tensor:
    logps = policy_chosen_logps, policy_rejected_logps, ref_chosen_logps, ref_rejected_logps
    return _loss(logps, beta)


def _loss(logps: Sequence[Tensor], beta: float) -> Tensor:
    logits = beta * _margin(*logps)
    return F.binary_cross_entropy_with_logits(logits, torch.ones_like(logits))


def _margin(chosen: Tensor, rejected: Tensor, ref_chosen: Tensor, ref_rejected: Tensor) -> Tensor:
    return (chosen - ref_chosen) - (rejected - ref_rejected)


@mistake
def no_minus(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """The sign is wrong. The log-sigmoid is to be raised, so the loss is minus it."""
    return -_loss(logps, beta)


@mistake
def prefers_the_rejected(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """The margin is the wrong way round, so training would favour the rejected answers. It is
    chosen minus rejected.
    """
    return _loss(logps, -beta)


@mistake
def ignores_the_reference(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """The reference model plays no part. Subtract its log-probability from the policy's, for each
    answer.
    """
    return -F.logsigmoid(beta * (logps[0] - logps[1])).mean()


@mistake
def adds_the_reference(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """The reference's preference is added to the policy's. It should be subtracted: check the signs
    and the order of the two reference terms.
    """
    return reference(logps[0], logps[1], logps[3], logps[2], beta)


@mistake
def missing_brackets(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """`ref_rejected_logps` has the wrong sign. It is subtracted inside a term that is itself
    subtracted.
    """
    return reference(logps[0], logps[1], logps[2], -logps[3], beta)


@mistake
def no_beta(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """`beta` has no effect. Multiply the margin by it."""
    return _loss(logps, 1)


@mistake
def fixed_beta(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """You always use 0.1. Use the argument `beta`."""
    return _loss(logps, 0.1)


@mistake
def divides_by_beta(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """You divide the margin by `beta`. Multiply by it."""
    return _loss(logps, 1 / beta)


@mistake
def beta_outside(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """`beta` multiplies the loss. It belongs inside the sigmoid."""
    return beta * _loss(logps, 1)


@mistake
def no_logarithm(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """You average the sigmoid itself. The loss is minus its logarithm."""
    return -torch.sigmoid(beta * _margin(*logps)).mean()


@mistake
def averages_the_margins(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """You average the margins and then take one loss, so easy pairs hide hard ones. Take each
    pair's loss first.
    """
    return -F.logsigmoid(beta * _margin(*logps).mean())


@mistake
def sums_the_batch(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """You add up the pairs' losses. Take their mean."""
    return _loss(logps, beta) * len(logps[0])


@mistake
def no_reduction(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """You return a loss for each pair. Return their mean."""
    return -F.logsigmoid(beta * _margin(*logps))


@mistake
def divides_the_logarithms(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """You divide one log-probability by another. The logarithm of a ratio is their difference."""
    return -F.logsigmoid(beta * (logps[0] / logps[2] - logps[1] / logps[3])).mean()


@mistake
def logarithm_twice(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """The inputs are logarithms already. Subtract them, in place of taking `log` of a ratio."""
    return _loss([(-logp).log() for logp in logps], beta)


@mistake
def adds_the_gains(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """The rejected answer's gain is added to the chosen one's. Subtract it."""
    return reference(logps[0], logps[3], logps[2], logps[1], beta)


@mistake
def beta_on_one_gain(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """`beta` multiplies only the chosen answer's gain. Put the whole margin in brackets."""
    return reference(beta * logps[0], logps[1], beta * logps[2], logps[3], 1)


@mistake
def guarded_logarithm(*logps: Tensor, beta: float = 0.1) -> Tensor:
    """You add a small number to the sigmoid, which caps the loss of the worst pairs. Use
    `F.logsigmoid`, which needs no guard.
    """
    return -(torch.sigmoid(beta * _margin(*logps)) + 1e-8).log().mean()

import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import (
    mistake,
)


def reference(logits: Tensor, targets: Tensor) -> Tensor:
    return F.cross_entropy(logits, targets)


def _from_powers(exponents: Tensor, targets: Tensor) -> Tensor:
    return F.nll_loss(exponents - exponents.exp().sum(1, keepdim=True).log(), targets)


def _picked(values: Tensor, targets: Tensor) -> Tensor:
    return values[torch.arange(len(targets)), targets]


@mistake
def sums_the_batch(logits: Tensor, targets: Tensor) -> Tensor:
    """You add up the rows' losses. Take their mean, so that the batch size does not matter."""
    return F.cross_entropy(logits, targets, reduction="sum")


@mistake
def no_reduction(logits: Tensor, targets: Tensor) -> Tensor:
    """You return a loss for each row. Return their mean."""
    return F.cross_entropy(logits, targets, reduction="none")


@mistake
def no_minus(logits: Tensor, targets: Tensor) -> Tensor:
    """The sign is wrong. A log-probability is never positive, and the loss is minus that."""
    return -F.cross_entropy(logits, targets)


@mistake
def log_of_softmax(logits: Tensor, targets: Tensor) -> Tensor:
    """You form the probabilities and then take the logarithm, so one that rounds to 0 gives an
    infinite loss. Work out the log-probability directly, as the logit minus `logsumexp`.
    """
    return -_picked(logits.softmax(1), targets).log().mean()


@mistake
def overflows(logits: Tensor, targets: Tensor) -> Tensor:
    """`exp` overflows on large logits. `torch.logsumexp` avoids that by subtracting each row's
    maximum first.
    """
    return _from_powers(logits, targets)


@mistake
def overflowing_softmax(logits: Tensor, targets: Tensor) -> Tensor:
    """You form the probabilities from `exp(logits)`, which overflows. Work out the log-probability
    directly, as the logit minus `logsumexp`.
    """
    return -_picked(logits.exp() / logits.exp().sum(1, keepdim=True), targets).log().mean()


@mistake
def one_maximum_for_all(logits: Tensor, targets: Tensor) -> Tensor:
    """You subtract the maximum of the whole batch, so a row far below it underflows. Each row needs
    its own.
    """
    return _from_powers(logits - logits.max(), targets)


@mistake
def softmax_over_the_batch(logits: Tensor, targets: Tensor) -> Tensor:
    """You normalise over the batch. The classes are along axis 1."""
    return F.nll_loss(logits.log_softmax(0), targets)


@mistake
def softmax_twice(logits: Tensor, targets: Tensor) -> Tensor:
    """Softmax is applied twice. `logsumexp` and `log_softmax` take the raw logits."""
    return F.cross_entropy(logits.softmax(1), targets)


@mistake
def no_logarithm(logits: Tensor, targets: Tensor) -> Tensor:
    """You average the probabilities of the right classes, and not their logarithms."""
    return F.nll_loss(logits.softmax(1), targets)


@mistake
def every_target_for_every_row(logits: Tensor, targets: Tensor) -> Tensor:
    """`[:, targets]` takes every target from every row. Row `n` needs only `targets[n]`: index with
    `torch.arange(N)` as well.
    """
    return -logits.log_softmax(1)[:, targets].mean()


@mistake
def mean_over_the_classes(logits: Tensor, targets: Tensor) -> Tensor:
    """Your mean runs over the classes too, so the loss is C times too small. Sum over the classes,
    and average over the batch only.
    """
    return F.cross_entropy(logits, targets) / logits.shape[1]


@mistake
def not_normalised(logits: Tensor, targets: Tensor) -> Tensor:
    """You treat the logits as log-probabilities. Subtract each row's `logsumexp` first."""
    return F.nll_loss(logits, targets)


@mistake
def shifts_only_the_sum(logits: Tensor, targets: Tensor) -> Tensor:
    """You subtract the maximum inside the sum, but not from the target's logit. It cancels only if
    both are shifted.
    """
    return F.cross_entropy(logits, targets) - logits.amax(1).mean()


@mistake
def one_sum_for_the_batch(logits: Tensor, targets: Tensor) -> Tensor:
    """The sum of the powers runs over the whole batch. Each row needs its own, along axis 1."""
    return F.nll_loss(logits - logits.flatten().logsumexp(0), targets)


@mistake
def no_keepdim(logits: Tensor, targets: Tensor) -> Tensor:
    """Each row's sum loses its axis, so it lines up with a column. Pass `keepdim=True`."""
    return F.nll_loss(logits - logits.logsumexp(1), targets)

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    return F.scaled_dot_product_attention(Q, K, V, is_causal=True)


def _scores(Q: Tensor, K: Tensor) -> Tensor:
    return Q @ K.mT / math.sqrt(Q.shape[-1])


def _ones(Q: Tensor) -> Tensor:
    return torch.ones(Q.shape[1], Q.shape[1], dtype=torch.bool)


def _hiding(hidden: Tensor, Q: Tensor, K: Tensor) -> Tensor:
    return _scores(Q, K).masked_fill(hidden, -math.inf)


@mistake
def no_mask(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Every position still sees the future. If you do build a mask, note that `masked_fill`
    returns a new tensor: keep its result.
    """
    return F.scaled_dot_product_attention(Q, K, V)


@mistake
def hides_the_past(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The wrong triangle is hidden: each position sees the future and not the past."""
    return _hiding(_ones(Q).tril(-1), Q, K).softmax(-1) @ V


@mistake
def mask_inverted(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The mask is inverted. `masked_fill` overwrites where it is `True`, so it must be `True` for
    the later positions.
    """
    return _hiding(_ones(Q).tril(), Q, K).softmax(-1) @ V


@mistake
def hides_itself(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The diagonal is hidden too, which leaves the first position nothing to attend to. Each
    position sees itself: start the mask one above, with `diagonal=1`.
    """
    return _hiding(_ones(Q).triu(), Q, K).softmax(-1) @ V


@mistake
def sees_the_next_token(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Each position sees one token ahead. The mask starts one diagonal too high."""
    return _hiding(_ones(Q).triu(2), Q, K).softmax(-1) @ V


@mistake
def masked_with_zero(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Future scores are set to 0, and `exp(0)` is 1, so they still get weight. Use `-inf`."""
    return _scores(Q, K).tril().softmax(-1) @ V


@mistake
def masked_after_softmax(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You mask after the softmax, so the future has already taken its share of the weight.
    Mask the scores.
    """
    return _scores(Q, K).softmax(-1).tril() @ V


@mistake
def hides_zero_scores(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You hide every score that equals 0, but a real score can be 0 too. Build the mask from the
    positions, not from the scores.
    """
    return _hiding(_scores(Q, K).tril() == 0, Q, K).softmax(-1) @ V


@mistake
def not_scaled(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The mask is right, but the scores are not divided by the square root of `d`."""
    return F.scaled_dot_product_attention(Q, K, V, is_causal=True, scale=1)


@mistake
def softmax_over_queries(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The softmax runs over the queries. It belongs on the keys: the last axis of the scores."""
    return _hiding(_ones(Q).triu(1), Q, K).softmax(1) @ V


@mistake
def first_sees_all(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The diagonal is hidden too, so no position sees itself, and the first spreads its weight over
    everything. Start the mask one above, with `diagonal=1`.
    """
    return _scores(Q, K).masked_fill(_ones(Q).triu(), -1e9).softmax(-1) @ V


@mistake
def sees_only_the_future(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Each position sees only the later ones. The mask is inverted: those are the ones to hide."""
    return _scores(Q, K).masked_fill(_ones(Q).tril(), -1e9).softmax(-1) @ V


@mistake
def plus_infinity(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Future scores are set to `+inf`, which makes the softmax NaN. They must be `-inf`."""
    return _scores(Q, K).masked_fill(_ones(Q).triu(1), math.inf).softmax(-1) @ V


@mistake
def no_square_root(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You divide the scores by `d`. Divide by its square root."""
    return reference(Q / math.sqrt(Q.shape[-1]), K, V)


@mistake
def scaled_by_length(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You scale by the length of the sequence. `d` is the number of features: the last axis."""
    return reference(Q * math.sqrt(Q.shape[-1] / Q.shape[1]), K, V)


@mistake
def exp_overflows(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Your softmax overflows on large scores. Subtract each row's maximum before `exp`."""
    weights = _hiding(_ones(Q).triu(1), Q, K).exp()
    return weights / weights.sum(-1, keepdim=True) @ V


@mistake
def mask_of_ones_added(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You add a mask of ones, which favours the future. It must add `-inf` there."""
    return (_scores(Q, K) + _ones(Q).triu(1)).softmax(-1) @ V


@mistake
def multiplies_by_the_root(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You multiply the scores by the square root of `d`. Divide by it."""
    return reference(Q * Q.shape[-1], K, V)


@mistake
def zero_times_infinity(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You multiply the mask by `-inf`, and 0 times infinity is NaN. Use `masked_fill`."""
    return (_scores(Q, K) + _ones(Q).triu(1) * -math.inf).softmax(-1) @ V

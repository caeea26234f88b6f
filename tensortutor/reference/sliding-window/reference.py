import math

import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    return F.scaled_dot_product_attention(Q, K, V, _behind(Q).abs() <= window_size)


def _behind(Q: Tensor) -> Tensor:
    """How far each key lies behind each query."""
    positions = torch.arange(Q.shape[1])
    return positions[:, None] - positions


def _scores(Q: Tensor, K: Tensor) -> Tensor:
    return Q @ K.mT / math.sqrt(Q.shape[-1])


def _seeing(visible: Tensor, Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    return _scores(Q, K).masked_fill(~visible, -math.inf).softmax(-1) @ V


@mistake
def no_mask(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """`window_size` has no effect. If you do build a mask, note that `masked_fill` returns a new
    tensor: keep its result.
    """
    return F.scaled_dot_product_attention(Q, K, V)


@mistake
def window_too_narrow(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """The window is one short on each side. A position exactly `window_size` away is inside."""
    return _seeing(_behind(Q).abs() < window_size, Q, K, V)


@mistake
def window_ends_early(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """The window is one short on the right. A slice leaves out its end, so it must run to
    `i + window_size + 1`.
    """
    visible = (_behind(Q) <= window_size) & (_behind(Q) > -window_size)
    return F.scaled_dot_product_attention(Q, K, V, visible)


@mistake
def window_halved(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """You treat `window_size` as the whole width. It is the reach to each side."""
    return reference(Q, K, V, window_size // 2)


@mistake
def causal_window(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """Your window looks only backwards, as Mistral's does. This one reaches both ways."""
    return _seeing((_behind(Q) >= 0) & (_behind(Q) <= window_size), Q, K, V)


@mistake
def whole_future_visible(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """Only the distant past is hidden. Compare the absolute distance with `window_size`."""
    return _seeing(_behind(Q) <= window_size, Q, K, V)


@mistake
def whole_past_visible(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """Only the distant future is hidden. Compare the absolute distance with `window_size`."""
    return _seeing(-_behind(Q) <= window_size, Q, K, V)


@mistake
def mask_inverted(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """You hide the window and keep the rest. `masked_fill` overwrites where the mask is `True`."""
    return _seeing(_behind(Q).abs() > window_size, Q, K, V)


@mistake
def masked_with_zero(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """Distant scores are set to 0, and `exp(0)` is 1, so they still get weight. Use `-inf`."""
    return (_scores(Q, K) * (_behind(Q).abs() <= window_size)).softmax(-1) @ V


@mistake
def masked_after_softmax(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """You mask after the softmax, so a window's weights add up to less than 1. Mask the scores."""
    return _scores(Q, K).softmax(-1) * (_behind(Q).abs() <= window_size) @ V


@mistake
def not_scaled(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """The window is right, but the scores are not divided by the square root of `d`."""
    return reference(Q * math.sqrt(Q.shape[-1]), K, V, window_size)


@mistake
def edge_of_window_hidden(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """A position exactly `window_size` away is hidden, but belongs to the window. Hide only what is
    further.
    """
    return _scores(Q, K).masked_fill(_behind(Q).abs() >= window_size, -1e9).softmax(-1) @ V


@mistake
def window_too_wide(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """The window is one too long on each side. It reaches `window_size` positions, and no
    further.
    """
    return reference(Q, K, V, window_size + 1)


@mistake
def negative_start(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """Near the start, `i - window_size` is negative, and a slice counts that from the end. Begin at
    `max(0, i - window_size)`.
    """
    length, visible = Q.shape[1], torch.zeros_like(_behind(Q), dtype=torch.bool)
    for i in range(length):
        visible[i, i - window_size : i + window_size + 1] = True
    return F.scaled_dot_product_attention(Q, K, V, visible)


@mistake
def attends_to_padding(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """The padding at the ends gets weight: its score is 0, and `exp(0)` is 1. Hide it with
    `-inf`.
    """
    q, k, v = (F.pad(x, (0, 0, window_size, window_size)) for x in (Q, K, V))
    return reference(q, k, v, window_size).narrow(1, window_size, Q.shape[1])


@mistake
def no_square_root(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """You divide the scores by `d`. Divide by its square root."""
    return reference(Q / math.sqrt(Q.shape[-1]), K, V, window_size)


@mistake
def softmax_over_queries(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """The softmax runs over the queries. It belongs on the keys: the last axis of the scores."""
    return _scores(Q, K).masked_fill(_behind(Q).abs() > window_size, -math.inf).softmax(1) @ V


@mistake
def sees_only_outside(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """Each position sees only what is outside its window. The mask is inverted."""
    return _scores(Q, K).masked_fill(_behind(Q).abs() <= window_size, -1e9).softmax(-1) @ V


@mistake
def multiplies_by_the_root(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """You multiply the scores by the square root of `d`. Divide by it."""
    return reference(Q * Q.shape[-1], K, V, window_size)


@mistake
def zero_means_no_window(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """You treat a `window_size` of 0 as no window. Each position then sees only itself."""
    return reference(Q, K, V, window_size or Q.shape[1])


@mistake
def exp_overflows(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """Your softmax overflows on large scores. Subtract each row's maximum before `exp`."""
    weights = _scores(Q, K).masked_fill(_behind(Q).abs() > window_size, -math.inf).exp()
    return weights / weights.sum(-1, keepdim=True) @ V

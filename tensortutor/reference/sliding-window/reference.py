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

import math

import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    return F.scaled_dot_product_attention(Q, K, V)


def _scores(Q: Tensor, K: Tensor) -> Tensor:
    return Q @ K.mT / math.sqrt(Q.shape[-1])


@mistake
def not_scaled(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The scores are not scaled. Divide them by the square root of `d_k` before the softmax."""
    return F.scaled_dot_product_attention(Q, K, V, scale=1)


@mistake
def no_square_root(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You divide the scores by `d_k`. Divide by its square root."""
    return F.scaled_dot_product_attention(Q, K, V, scale=1 / Q.shape[-1])


@mistake
def multiplies_by_the_root(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You multiply the scores by the square root of `d_k`. Divide by it."""
    return F.scaled_dot_product_attention(Q, K, V, scale=Q.shape[-1] ** 0.5)


@mistake
def scaled_by_value_width(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You scale by the width of `V`. The dot products run over the width of `Q` and `K`."""
    return F.scaled_dot_product_attention(Q, K, V, scale=V.shape[-1] ** -0.5)


@mistake
def scaled_by_length(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You scale by the number of keys. `d_k` is the number of features: the last axis of `K`."""
    return F.scaled_dot_product_attention(Q, K, V, scale=K.shape[1] ** -0.5)


@mistake
def scaled_after_softmax(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You divide after the softmax, so the weights no longer add up to 1. Scale the scores."""
    return F.scaled_dot_product_attention(Q, K, V, scale=1) / math.sqrt(Q.shape[-1])


@mistake
def softmax_over_queries(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The softmax runs over the queries. It belongs on the keys: the last axis of the scores."""
    return _scores(Q, K).softmax(1) @ V


@mistake
def no_softmax(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The raw scores weight the values. Turn them into weights with a softmax first."""
    return _scores(Q, K) @ V


@mistake
def keys_reshaped(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """`K` is reshaped where it should be transposed. `view` and `reshape` keep the order of the
    values, and so mix features of different keys. Use `K.transpose(-2, -1)`.
    """
    return reference(Q, K.reshape(K.mT.shape).mT, V)


@mistake
def exp_overflows(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Your softmax overflows on large scores. Subtract each row's maximum before `exp`."""
    weights = _scores(Q, K).exp()
    return weights / weights.sum(-1, keepdim=True) @ V


@mistake
def scaled_by_query_count(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You scale by the number of queries. `d_k` is the number of features: the last axis of `Q`."""
    return F.scaled_dot_product_attention(Q, K, V, scale=Q.shape[1] ** -0.5)


@mistake
def softmax_over_batch(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The softmax runs over the batch, as `F.softmax` does here without a `dim`. Give it
    `dim=-1`.
    """
    return _scores(Q, K).softmax(0) @ V


@mistake
def one_maximum_for_all(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You subtract one maximum from all rows, so a row of much lower scores underflows to 0 / 0.
    Subtract each row's own.
    """
    weights = (_scores(Q, K) - _scores(Q, K).max()).exp()
    return weights / weights.sum(-1, keepdim=True) @ V


@mistake
def scores_transposed(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Your scores have a row for each key, as `K @ Q.transpose(-2, -1)` gives them. The queries go
    on the left.
    """
    return reference(K, Q, V)


@mistake
def returns_the_weights(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You return the attention weights. Multiply them by `V`."""
    return _scores(Q, K).softmax(-1)


@mistake
def keys_for_values(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The weights multiply `K`. They average the values, `V`."""
    return reference(Q, K, K)

import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    return _average(_phi(Q), _phi(K), V)


def _phi(x: Tensor) -> Tensor:
    return F.elu(x) + 1


def _average(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    return Q @ (K.mT @ V) / (Q @ K.sum(1).unsqueeze(-1) + 1e-12)


@mistake
def quadratic(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Your values are right, but you compare every query with every key. Multiply the keys by
    the values first, and add up the keys before they meet the queries.
    """
    similarities = _phi(Q) @ _phi(K).mT
    return similarities @ V / similarities.sum(-1, keepdim=True)


@mistake
def softmax_attention(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """This is softmax attention. Here `elu(x) + 1` on the queries and keys takes its place."""
    output: Tensor = (Q @ K.mT / Q.shape[-1] ** 0.5).softmax(-1) @ V
    return output


@mistake
def not_normalised(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The denominator is missing. Divide each row by the sum of that query's similarities."""
    return _phi(Q) @ (_phi(K).mT @ V)


@mistake
def relu_plus_one(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Your feature map is 1 for every negative input. `elu(x) + 1` is `exp(x)` there."""
    return _average(Q.relu() + 1, K.relu() + 1, V)


@mistake
def raw_keys_in_denominator(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The denominator adds up the raw keys. It needs the same feature map as the numerator."""
    return not_normalised(Q, K, V) / (_phi(Q) @ K.sum(1).unsqueeze(-1))


@mistake
def values_mapped(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The feature map is applied to `V` too. It is for the queries and keys only."""
    return reference(Q, K, _phi(V))


@mistake
def keys_averaged(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Your result is `S` times too large. The denominator takes the keys' sum, not their mean."""
    return reference(Q, K, V) * K.shape[1]


@mistake
def scaled_queries(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You divide the queries by the square root of `d_k`. Linear attention has no such scale."""
    return reference(Q / Q.shape[-1] ** 0.5, K, V)


@mistake
def causal_sums(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Your sums stop at the query's own position. That is the causal form; here they run over
    the whole sequence.
    """
    Q, K = _phi(Q), _phi(K)
    summaries = (K.unsqueeze(-1) * V.unsqueeze(-2)).cumsum(1)
    return (Q.unsqueeze(-1) * summaries).sum(-2) / (Q * K.cumsum(1)).sum(-1, keepdim=True)


@mistake
def no_plus_one(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Your feature map is `elu(x)`, which can be negative. Add 1."""
    return _average(F.elu(Q), F.elu(K), V)


@mistake
def one_added_first(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """You add 1 before `elu`. Add it afterwards, so that every feature is positive."""
    return _average(F.elu(Q + 1), F.elu(K + 1), V)


@mistake
def raw_queries_in_denominator(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The denominator uses the raw queries. It needs the same feature map as the numerator."""
    return not_normalised(Q, K, V) / (Q @ _phi(K).sum(1).unsqueeze(-1))


@mistake
def keys_not_mapped(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Only the queries go through the feature map. The keys must too."""
    return _average(_phi(Q), K, V)


@mistake
def features_summed(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """The denominator adds up each key's features. Add up the keys over the positions, and take
    each query's dot product with that sum.
    """
    return not_normalised(Q, K, V) / (_phi(Q) * _phi(K).sum(-1, keepdim=True)).sum(-1, keepdim=True)


@mistake
def own_key_only(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Each query is divided by its similarity with its own key alone. Add up the keys over all
    positions first.
    """
    return not_normalised(Q, K, V) / (_phi(Q) * _phi(K)).sum(-1, keepdim=True)


@mistake
def guard_too_large(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """What you add to the denominator is large enough to change the result. Add `1e-6` at most."""
    return not_normalised(Q, K, V) / (_phi(Q) @ _phi(K).sum(1).unsqueeze(-1) + 1e-3)

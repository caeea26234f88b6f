import torch
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0) -> int:
    return _draw(_top_p(_top_k(logits / temperature, top_k), top_p))


def _draw(logits: Tensor) -> int:
    return int(torch.multinomial(logits.softmax(0), 1))


def _top_k(logits: Tensor, count: int) -> Tensor:
    return (
        logits.masked_fill(logits < logits.topk(count).values[-1], -torch.inf) if count else logits
    )


def _top_p(logits: Tensor, mass: float, extra: int = 1) -> Tensor:
    if mass >= 1:
        return logits
    below = int((logits.softmax(0).sort(descending=True).values.cumsum(0) < mass).sum())
    return _top_k(logits, max(1, below + extra))


@mistake
def top_k_removes_nothing(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """Tokens outside the top k are still drawn. Their logits must become `-inf`."""
    return reference(logits, 0, top_p, temperature)


@mistake
def removed_logits_are_zero(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """The logits outside the top k become 0, which is still a chance. Make them `-inf`."""
    return _draw(_top_p(_top_k(logits / temperature, top_k).nan_to_num(neginf=0), top_p))


@mistake
def one_token_too_many(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """Top-k keeps one token too many. The k-th best is at index `top_k - 1` of the sorted order."""
    return reference(logits, top_k and top_k + 1, top_p, temperature)


@mistake
def one_token_too_few(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """Top-k drops the k-th best token too. Remove only what is strictly below it."""
    if top_k:
        logits = logits.masked_fill(logits <= logits.topk(top_k).values[-1], -torch.inf)
    return reference(logits, 0, top_p, temperature)


@mistake
def top_p_removes_nothing(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """Tokens beyond `top_p` are still drawn. Check that you sample from the filtered values."""
    return reference(logits, top_k, 1.0, temperature)


@mistake
def drops_the_crossing_token(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """You drop the token that takes the total past `top_p`. It stays: look at the total before
    each token, not after it.
    """
    return _draw(_top_p(_top_k(logits / temperature, top_k), top_p, extra=0))


@mistake
def top_p_before_top_k(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """Top-p looks at the probabilities from before top-k. Apply top-k first, and rescale what is
    left to add up to 1.
    """
    return _draw(_top_k(_top_p(logits / temperature, top_p), top_k))


@mistake
def temperature_last(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """You apply the temperature after the filters. It comes first, as it changes what top-p
    keeps.
    """
    return _draw(_top_p(_top_k(logits, top_k), top_p) / temperature)


@mistake
def returns_the_rank(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """You return a place in the sorted order. Look up the token there, in the indices from
    `sort`.
    """
    return reference(logits.sort(descending=True).values, top_k, top_p, temperature)


@mistake
def top_p_in_sorted_order(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """Top-p keeps places in the sorted order, and you take them for tokens. Map the mask, or the
    draw, back through the indices from `sort`.
    """
    logits = _top_k(logits / temperature, top_k)
    is_removed = _top_p(logits.sort(descending=True).values, top_p).isinf() & (top_p < 1)
    return _draw(logits.masked_fill(is_removed, -torch.inf))


# The checks name these. They come last, since by the tokens drawn alone they resemble others.


@mistake
def temperature_ignored(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """`temperature` has no effect. Divide the logits by it; dividing the probabilities changes
    nothing once they are rescaled.
    """
    return reference(logits, top_k, top_p)


@mistake
def multiplies_by_temperature(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """You multiply the logits by the temperature. Divide, so that a high one evens things out."""
    return reference(logits, top_k, top_p, 1 / temperature)


@mistake
def always_the_best(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """You always return the likeliest token. Draw one at random, with `torch.multinomial`."""
    return int(logits.argmax())


@mistake
def too_even(logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0) -> int:
    """Likely tokens come up too rarely, even at a low temperature. Either you pick among the tokens
    with equal chances, or you take a softmax of values that are already probabilities.
    """
    kept = _top_p(_top_k(logits / temperature, top_k), top_p)
    return _draw(kept.masked_fill(kept.isfinite(), 0))


@mistake
def keeps_the_worst(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """Top-k keeps the least likely tokens. `sort` is ascending unless you pass
    `descending=True`.
    """
    kept = _top_k(-logits, top_k).isfinite()
    return reference(logits.masked_fill(~kept, -torch.inf), 0, top_p, temperature)


@mistake
def removes_the_best(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """Top-k removes the likeliest tokens, and keeps the rest. The mask is inverted."""
    if top_k:
        logits = logits.masked_fill(_top_k(logits, top_k).isfinite(), -torch.inf)
    return reference(logits, 0, top_p, temperature)


@mistake
def only_one_filter(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    """When `top_k` is given, `top_p` has no effect. Apply both, one after the other."""
    return reference(logits, top_k, 1.0 if top_k else top_p, temperature)

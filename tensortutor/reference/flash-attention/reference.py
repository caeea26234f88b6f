import math
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    return F.scaled_dot_product_attention(Q, K, V)


def _blocks(K: Tensor, V: Tensor, size: int) -> list[tuple[Tensor, Tensor]]:
    return list(zip(K.split(size, 1), V.split(size, 1), strict=True))


def _online(
    Q: Tensor,
    K: Tensor,
    V: Tensor,
    size: int,
    *,
    start: float = -math.inf,
    update: Callable[[Tensor, Tensor], Tensor] = torch.maximum,
    rescales_total: bool = True,
    rescales_output: bool = True,
    divides: bool = True,
    direction: int = 1,
) -> Tensor:
    peak, total, output = torch.tensor(start), torch.zeros(()), torch.zeros(())
    for keys, values in _blocks(K, V, size):
        scores = Q @ keys.mT / math.sqrt(Q.shape[-1])
        old, peak = peak, update(peak, scores.amax(-1, keepdim=True))
        weights, shrink = (scores - peak).exp(), (direction * (old - peak)).exp()
        total = total * (shrink if rescales_total else 1) + weights.sum(-1, keepdim=True)
        output = output * (shrink if rescales_output else 1) + weights @ values
    return output / total if divides else output


@mistake
def not_tiled(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """Your values are right, but you score all of the keys at once. Take them `block_size` at a
    time, and carry a running maximum and running sums from block to block.
    """
    return _online(Q, K, V, K.shape[1])


@mistake
def output_not_rescaled(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """When the maximum rises, you shrink the sum of weights but not the weighted sum of values.
    Both need the factor `exp(old - new)`.
    """
    return _online(Q, K, V, block_size, rescales_output=False)


@mistake
def total_not_rescaled(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """When the maximum rises, you shrink the weighted sum of values but not the sum of weights.
    Both need the factor `exp(old - new)`.
    """
    return _online(Q, K, V, block_size, rescales_total=False)


@mistake
def nothing_rescaled(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """Earlier blocks are not rescaled when the maximum rises. Multiply both running sums by
    `exp(old - new)`, and compute that before you overwrite the old maximum.
    """
    return _online(Q, K, V, block_size, rescales_total=False, rescales_output=False)


@mistake
def no_maximum(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """`exp` overflows on large scores. Subtract the running maximum first."""
    return _online(Q, K, V, block_size, start=0.0, update=lambda old, _: old)


@mistake
def maximum_starts_at_zero(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """The running maximum starts at 0, so very negative scores all underflow. Start at `-inf`."""
    return _online(Q, K, V, block_size, start=0.0)


@mistake
def maximum_of_block_only(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """Each block's maximum replaces the running one, so `exp(old - new)` can overflow. Keep the
    larger of the two.
    """
    return _online(Q, K, V, block_size, update=lambda _, new: new)


@mistake
def softmax_for_each_block(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """Each block gets a softmax of its own, and the results are added. The weights must add up
    to 1 over all keys together: divide once, at the end.
    """
    return torch.stack([reference(Q, *block) for block in _blocks(K, V, block_size)]).sum(0)


@mistake
def own_block_only(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """Each block of queries sees only its own block of keys. It must visit all of them."""
    blocks = zip(Q.split(block_size, 1), _blocks(K, V, block_size), strict=True)
    return torch.cat([reference(queries, *block) for queries, block in blocks], 1)


@mistake
def not_scaled(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """The scores are not divided by the square root of `d`."""
    return _online(Q * math.sqrt(Q.shape[-1]), K, V, block_size)


@mistake
def never_divided(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """You return the weighted sum of values as it is. After the last block, divide it by the sum of
    weights.
    """
    return _online(Q, K, V, block_size, divides=False)


@mistake
def last_block_only(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """Only the last block of keys counts. Carry the maximum and both sums from block to block:
    check that you store the new maximum, and start them outside the loop over the keys.
    """
    return _online(Q, *_blocks(K, V, block_size)[-1], block_size)


@mistake
def short_block_dropped(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """Keys after the last full block are left out. Loop over `range(0, S, block_size)`, which
    reaches a short last block too.
    """
    full = K.shape[1] // block_size * block_size
    return _online(Q, K[:, :full], V[:, :full], block_size) if full else Q * math.nan


@mistake
def blocks_averaged(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """Each block gets a softmax of its own, and the results are averaged. A block with higher
    scores must weigh more: carry the sums, and divide once at the end.
    """
    return softmax_for_each_block(Q, K, V, block_size) / len(_blocks(K, V, block_size))


@mistake
def multiplies_by_the_root(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """You multiply the scores by the square root of `d`. Divide by it."""
    return _online(Q * Q.shape[-1], K, V, block_size)


@mistake
def no_square_root(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """You divide the scores by `d`. Divide by its square root."""
    return _online(Q / math.sqrt(Q.shape[-1]), K, V, block_size)


@mistake
def correction_upside_down(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """The old sums are multiplied by `exp(new - old)`, which is infinite for the first block. They
    must shrink: use `exp(old - new)`.
    """
    return _online(Q, K, V, block_size, direction=-1)

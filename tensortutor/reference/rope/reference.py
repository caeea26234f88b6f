import functools
from collections.abc import Callable

import torch
from torch import Tensor

from tensortutor.grader.authoring import alternative, mistake

Pair = tuple[Tensor, Tensor]


def reference(q: Tensor, k: Tensor) -> Pair:
    return _turn_both(q, k, _angles(q))


def _angles(x: Tensor, first: int = 0, base: float = 10000.0) -> Tensor:
    _, length, width = x.shape
    return torch.outer(torch.arange(length) + first, base ** (-torch.arange(0, width, 2) / width))


def _turn(x: Tensor, angles: Tensor) -> Tensor:
    turned = torch.complex(x[..., 0::2], x[..., 1::2]) * torch.polar(torch.ones(()), angles)
    return torch.view_as_real(turned).flatten(-2)


def _turn_both(q: Tensor, k: Tensor, angles: Tensor) -> Pair:
    return _turn(q, angles), _turn(k, angles)


def _to_halves(x: Tensor) -> Tensor:
    return torch.unflatten(x, -1, (-1, 2)).mT.flatten(-2)


def _from_halves(x: Tensor) -> Tensor:
    return torch.unflatten(x, -1, (2, -1)).mT.flatten(-2)


def _partners(x: Tensor) -> Tensor:
    return torch.unflatten(x, -1, (-1, 2)).flip(-1).flatten(-2)


def _across_halves(turn: Callable[[Tensor, Tensor], Pair]) -> Callable[[Tensor, Tensor], Pair]:
    """The same mistake, with its name and message, in code that pairs features across halves."""

    @functools.wraps(turn)
    def paired_otherwise(q: Tensor, k: Tensor) -> Pair:
        q, k = turn(_from_halves(q), _from_halves(k))
        return _to_halves(q), _to_halves(k)

    return paired_otherwise


@alternative
def pairs_across_halves(q: Tensor, k: Tensor) -> Pair:
    return not_interleaved_again(_from_halves(q), _from_halves(k))


@mistake
def not_interleaved_again(q: Tensor, k: Tensor) -> Pair:
    """You take the pairs from neighbouring features, but put them back as two halves, so even
    position 0 changes. Stack along a new last axis and flatten, in place of `cat`.
    """
    q, k = reference(q, k)
    return _to_halves(q), _to_halves(k)


@mistake
def turns_backwards(q: Tensor, k: Tensor) -> Pair:
    """The pairs turn the wrong way. The minus sign goes in the first member: `a cos − b sin`."""
    return _turn_both(q, k, -_angles(q))


@mistake
def positions_from_one(q: Tensor, k: Tensor) -> Pair:
    """Your positions start at 1. The first token is at position 0, and does not turn."""
    return _turn_both(q, k, _angles(q, first=1))


@mistake
def exponent_halved(q: Tensor, k: Tensor) -> Pair:
    """Your exponent is `i / D`. For pair `i` it is `2 * i / D`."""
    return _turn_both(q, k, _angles(q, base=1e2))


@mistake
def exponent_doubled(q: Tensor, k: Tensor) -> Pair:
    """Your exponent is twice too large. `torch.arange(0, D, 2)` is already `2 * i`."""
    return _turn_both(q, k, _angles(q, base=1e8))


@mistake
def one_frequency(q: Tensor, k: Tensor) -> Pair:
    """Every pair turns by one radian for each position. Later pairs must turn more slowly; look
    for a `//` that makes the exponent 0.
    """
    return _turn_both(q, k, _angles(q, base=1.0))


@mistake
def wrong_base(q: Tensor, k: Tensor) -> Pair:
    """Your base is 1,000. It should be 10,000."""
    return _turn_both(q, k, _angles(q, base=1e3))


@mistake
def keys_not_turned(q: Tensor, k: Tensor) -> Pair:
    """Only the queries turn. The keys must turn too, for the scores to depend on distance."""
    return _turn(q, _angles(q)), k


@mistake
def queries_twice(q: Tensor, k: Tensor) -> Pair:
    """Both of your results are the rotated `q`. The second comes from `k`."""
    return reference(q, q)


@mistake
def first_member_overwritten(q: Tensor, k: Tensor) -> Pair:
    """The second member of each pair is computed from the new first member. A slice is a view,
    and changes when you write into the tensor: compute both members before you store either.
    """
    angles = _angles(q)

    def turn(x: Tensor) -> Tensor:
        first = _turn(x, angles)[..., 0::2]
        second = first * angles.sin() + x[..., 1::2] * angles.cos()
        return torch.stack([first, second], -1).flatten(-2)

    return turn(q), turn(k)


@mistake
def exponent_positive(q: Tensor, k: Tensor) -> Pair:
    """Later pairs turn faster, and should turn more slowly. The exponent is negative: divide the
    position by `10000 ** (2 * i / D)`.
    """
    # Angles this large match only if they are rounded as in the usual way of writing them.
    _, length, width = q.shape
    speeds = 10000 ** (torch.arange(0, width, 2) / width)
    return _turn_both(q, k, torch.outer(torch.arange(length), speeds))


@mistake
def sine_and_cosine_swapped(q: Tensor, k: Tensor) -> Pair:
    """Sine and cosine have changed places, so even position 0 turns. A feature keeps `cos` of
    itself, and gets `sin` of its partner.
    """
    return _turn_both(q, k, torch.pi / 2 - _angles(q))


@mistake
def no_minus_sign(q: Tensor, k: Tensor) -> Pair:
    """Both members add their partner's share, which is no rotation. The first is `a cos − b
    sin`.
    """
    angles = _angles(q).repeat_interleave(2, 1)
    q, k = (x * angles.cos() + _partners(x) * angles.sin() for x in (q, k))
    return q, k


@mistake
def angles_in_halves(q: Tensor, k: Tensor) -> Pair:
    """You pair neighbouring features, but repeat the angles as two halves, so the members of a pair
    turn differently. Double the angles with `repeat_interleave`.
    """
    angles, signs = _angles(q).repeat(1, 2), torch.tensor([-1, 1]).repeat(q.shape[-1] // 2)
    q, k = (x * angles.cos() + signs * _partners(x) * angles.sin() for x in (q, k))
    return q, k


@mistake
def angles_interleaved(q: Tensor, k: Tensor) -> Pair:
    """You pair features across the halves, but repeat each angle for two neighbours, so the members
    of a pair turn differently. Double the angles with `cat`.
    """
    angles = _angles(q).repeat_interleave(2, 1)
    signs = torch.tensor([-1, 1]).repeat_interleave(q.shape[-1] // 2)
    q, k = (x * angles.cos() + signs * x.roll(x.shape[-1] // 2, -1) * angles.sin() for x in (q, k))
    return q, k


halves_turns_backwards = _across_halves(turns_backwards)
halves_positions_from_one = _across_halves(positions_from_one)
halves_exponent_halved = _across_halves(exponent_halved)
halves_exponent_doubled = _across_halves(exponent_doubled)
halves_exponent_positive = _across_halves(exponent_positive)
halves_one_frequency = _across_halves(one_frequency)
halves_keys_not_turned = _across_halves(keys_not_turned)
halves_no_minus_sign = _across_halves(no_minus_sign)

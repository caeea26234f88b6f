from collections.abc import Callable

import torch
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor) -> list[int]:
    return _decode(target_probs, draft_probs, draft_tokens)


def _keeps(p: float, q: float) -> bool:
    return float(torch.rand(())) * q < p


def _draw(weights: Tensor) -> list[int]:
    return torch.multinomial(weights, 1).tolist()


def _replace(p: Tensor, q: Tensor) -> list[int]:
    return _draw((p - q).relu())


def _decode(
    target: Tensor,
    draft: Tensor,
    tokens: Tensor,
    keeps: Callable[[float, float], bool] = _keeps,
    replace: Callable[[Tensor, Tensor], list[int]] = _replace,
) -> list[int]:
    guesses = tokens.tolist()
    for i, (p, q, token) in enumerate(zip(target.tolist(), draft.tolist(), guesses, strict=True)):
        if not keeps(p[token], q[token]):
            return guesses[:i] + replace(target[i], draft[i])
    return guesses


@mistake
def ratio_upside_down(target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor) -> list[int]:
    """Your ratio is draft over target. A guess is safe when the target likes it more: use
    `p / q`.
    """
    return _decode(target_probs, draft_probs, draft_tokens, keeps=lambda p, q: _keeps(q, p))


@mistake
def no_chance_of_keeping(
    target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor
) -> list[int]:
    """A fixed rule decides, and refuses guesses that should sometimes stay. Keep one with `p < q`
    by chance, with probability `p / q`.
    """
    return _decode(target_probs, draft_probs, draft_tokens, keeps=lambda p, q: p >= q)


@mistake
def one_random_number(target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor) -> list[int]:
    """One random number decides at every position. Draw a fresh one for each."""
    number = float(torch.rand(()))
    return _decode(target_probs, draft_probs, draft_tokens, keeps=lambda p, q: number * q < p)


@mistake
def no_replacement(target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor) -> list[int]:
    """After a refusal you return only the kept tokens. Append a replacement first."""
    return _decode(target_probs, draft_probs, draft_tokens, replace=lambda p, q: [])


@mistake
def replaced_from_the_target(
    target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor
) -> list[int]:
    """You draw the replacement from `p`, which favours the tokens that the draft already offers
    often enough. Draw from `max(0, p − q)`.
    """
    return _decode(target_probs, draft_probs, draft_tokens, replace=lambda p, q: _draw(p))


@mistake
def likeliest_replacement(
    target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor
) -> list[int]:
    """You always take the likeliest replacement. Draw it at random, in proportion to the
    weights.
    """
    return _decode(
        target_probs, draft_probs, draft_tokens, replace=lambda p, q: [int((p - q).argmax())]
    )


@mistake
def carries_on_after_a_refusal(
    target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor
) -> list[int]:
    """You go on after a replacement. The later guesses followed the refused token, so stop
    there.
    """
    positions = zip(target_probs, draft_probs, draft_tokens, strict=True)
    return [reference(p[None], q[None], token[None])[0] for p, q, token in positions]


@mistake
def comparison_flipped(
    target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor
) -> list[int]:
    """You keep a guess when you should refuse it. Keep it if the random number is below `p / q`."""
    return _decode(target_probs, draft_probs, draft_tokens, keeps=lambda p, q: not _keeps(p, q))


@mistake
def absolute_difference(
    target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor
) -> list[int]:
    """You draw the replacement from `|p − q|`. Tokens that the draft offers too often must get no
    weight: clamp at 0.
    """
    return _decode(
        target_probs, draft_probs, draft_tokens, replace=lambda p, q: _draw((p - q).abs())
    )


@mistake
def difference_reversed(
    target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor
) -> list[int]:
    """You draw the replacement from `q − p`, where the draft has too much. It is `p − q`."""
    return _decode(
        target_probs, draft_probs, draft_tokens, replace=lambda p, q: _draw((q - p).relu())
    )


@mistake
def replaced_from_the_draft(
    target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor
) -> list[int]:
    """You draw the replacement from the draft's `q`. Draw from `max(0, p − q)`."""
    return _decode(target_probs, draft_probs, draft_tokens, replace=lambda p, q: _draw(q))


@mistake
def replaced_by_any_token(
    target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor
) -> list[int]:
    """Tokens with no weight come up as replacements, as they do after a softmax: `exp(0)` is 1.
    Draw in proportion to `max(0, p − q)` itself.
    """
    return _decode(
        target_probs, draft_probs, draft_tokens, replace=lambda p, q: _draw((p - q).relu().exp())
    )


@mistake
def never_refuses(target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor) -> list[int]:
    """Every guess is kept, even one that the target rules out. Keep it with probability
    `min(1, p / q)`.
    """
    return draft_tokens.tolist()


@mistake
def first_position_only(
    target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor
) -> list[int]:
    """You return after the first position. When a guess is kept, go on to the next."""
    return reference(target_probs[:1], draft_probs[:1], draft_tokens[:1])


@mistake
def refused_token_kept(
    target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor
) -> list[int]:
    """The refused token is still in your result. The replacement takes its place."""
    result, guesses = reference(target_probs, draft_probs, draft_tokens), draft_tokens.tolist()
    return result if result == guesses else guesses[: len(result)] + result[-1:]

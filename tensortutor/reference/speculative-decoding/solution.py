"""A token is drafted with probability `q` and kept with `min(1, p / q)`: together, `min(p, q)`.

What it still lacks of `p` is `max(0, p - q)`, and that is just what the replacement supplies. So
each token comes out with probability `p`, however poor the draft is. A better draft only makes the
runs of kept tokens longer.
"""

import torch
from torch import Tensor


def speculative_decode(
    target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor
) -> list[int]:
    guesses = draft_tokens.tolist()
    for position, token in enumerate(guesses):
        p, q = target_probs[position], draft_probs[position]
        if torch.rand(()) >= p[token] / q[token]:
            replacement = torch.multinomial((p - q).clamp(min=0), 1)
            return [*guesses[:position], int(replacement)]
    return guesses

"""Every step extends the whole beam by every token, and keeps the best few of all those candidates.

Finished sequences leave the beam but stay in the contest. Log-probabilities are added where
probabilities would be multiplied, so long sequences do not underflow. Every token lowers the score,
which makes the search favour short sequences; that is why many systems divide by the length.
"""

import heapq
from collections.abc import Callable

from torch import Tensor


def beam_search(
    log_prob_fn: Callable[[list[int]], Tensor],
    start_token: int,
    max_len: int,
    beam_width: int,
    eos_token: int,
) -> list[int]:
    beam = [(0.0, [start_token])]
    finished: list[tuple[float, list[int]]] = []
    for _ in range(max_len):
        candidates = [
            (score + log_prob, [*tokens, token])
            for score, tokens in beam
            for token, log_prob in enumerate(log_prob_fn(tokens).tolist())
        ]
        beam = []
        for score, tokens in heapq.nlargest(beam_width, candidates):
            (finished if tokens[-1] == eos_token else beam).append((score, tokens))
    return max(finished or beam)[1]

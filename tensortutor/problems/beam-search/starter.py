from collections.abc import Callable

import torch
from torch import Tensor


def beam_search(
    log_prob_fn: Callable[[list[int]], Tensor],
    start_token: int,
    max_len: int,
    beam_width: int,
    eos_token: int,
) -> list[int]:
    """Returns the best sequence that the search finds, beginning with start_token."""
    raise NotImplementedError

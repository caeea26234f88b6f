"""A test of random draws, for checks."""

from collections.abc import Sequence

import torch
from torch import Tensor

# By Chernoff's bound, a count of n fair draws has n KL(share, chance) above t with probability
# under 2 exp(-t). For 20 that is 4.2e-9, so 200 counts together stay under one in a million.
_MOST_SURPRISE = 20


def is_plausible(counts: Tensor, chances: Tensor | Sequence[float]) -> bool:
    """Whether independent draws with these chances could have given these counts."""
    chance = torch.as_tensor(chances, dtype=torch.float64)
    total = counts.sum()
    share = counts.double() / total
    divergence = sum(
        torch.xlogy(seen, seen) - torch.xlogy(seen, meant)
        for seen, meant in ((share, chance), (1 - share, 1 - chance))
    )
    return bool((total * divergence <= _MOST_SURPRISE).all())

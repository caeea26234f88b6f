"""Once the tokens are sorted, both filters keep a prefix of them.

Top-k is a slice, and taking the softmax after it does the rescaling. Top-p keeps each token for
which the likelier ones have not yet reached `top_p`; for the first that total is 0, so it always
stays. The draw is a place in the sorted order, and `tokens` turns it back into an index.
"""

import torch
from torch import Tensor


def sample_top_k_top_p(
    logits: Tensor, top_k: int = 0, top_p: float = 1.0, temperature: float = 1.0
) -> int:
    best, tokens = logits.topk(top_k or len(logits))
    chances = (best / temperature).softmax(dim=0)
    if top_p < 1:
        chances = chances * (chances.cumsum(dim=0) - chances < top_p)
    return int(tokens[torch.multinomial(chances, 1)])

"""The keys and values are boiled down to a `(d_k, d_v)` summary, whatever the length.

Each query reads from that summary, and divides by its dot product with the sum of the keys, which
is the total of its similarities. No tensor has two axes of length `S`. The price is that a summary
of fixed size cannot recall single tokens as sharply as a softmax can.
"""

import torch.nn.functional as F
from torch import Tensor


def linear_attention(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    queries, keys = F.elu(Q) + 1, F.elu(K) + 1
    summary = keys.transpose(-2, -1) @ V
    totals = queries @ keys.sum(dim=-2).unsqueeze(-1)
    return queries @ summary / totals

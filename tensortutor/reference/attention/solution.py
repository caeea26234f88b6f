"""One matrix product gives every query's dot product with every key, as `(B, S_q, S_k)`.

The softmax along the last axis turns each query's row into weights that add up to 1, and a second
product averages the values with them. `torch.softmax` subtracts the row's maximum first, so large
scores do no harm.
"""

import math

from torch import Tensor


def scaled_dot_product_attention(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    scores = Q @ K.transpose(-2, -1) / math.sqrt(Q.shape[-1])
    return scores.softmax(dim=-1) @ V

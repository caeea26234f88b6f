"""Both statistics are taken along the last axis with `keepdim=True`, so they broadcast back over it
whatever comes before. The variance is the plain mean of the squares: it describes this vector, and
estimates nothing. With `eps` under the root, the gradient stays finite for a constant vector.
"""

import torch
from torch import Tensor


def my_layer_norm(x: Tensor, gamma: Tensor, beta: Tensor, eps: float = 1e-5) -> Tensor:
    centred = x - x.mean(dim=-1, keepdim=True)
    variance = centred.square().mean(dim=-1, keepdim=True)
    return gamma * centred / torch.sqrt(variance + eps) + beta

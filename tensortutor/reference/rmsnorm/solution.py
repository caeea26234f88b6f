"""Each vector is divided by one number, so it keeps its direction and only its length changes. That
takes one pass over the values where layer norm takes two. `rsqrt` is one over the square root, and
`eps` keeps it finite for a vector of zeros.
"""

import torch
from torch import Tensor


def rms_norm(x: Tensor, weight: Tensor, eps: float = 1e-6) -> Tensor:
    mean_square = x.square().mean(dim=-1, keepdim=True)
    return weight * x * torch.rsqrt(mean_square + eps)

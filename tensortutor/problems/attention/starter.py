import math

import torch
from torch import Tensor


def scaled_dot_product_attention(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Q: (B, S_q, d_k), K: (B, S_k, d_k), V: (B, S_k, d_v). Returns (B, S_q, d_v)."""
    raise NotImplementedError

import math

import torch
from torch import Tensor


def causal_attention(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Q, K, V: (B, S, d). Returns (B, S, d)."""
    raise NotImplementedError

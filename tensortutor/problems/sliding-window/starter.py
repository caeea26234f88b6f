import math

import torch
from torch import Tensor


def sliding_window_attention(Q: Tensor, K: Tensor, V: Tensor, window_size: int) -> Tensor:
    """Q, K, V: (B, S, d). Returns (B, S, d)."""
    raise NotImplementedError

import math

import torch
from torch import Tensor


def flash_attention(Q: Tensor, K: Tensor, V: Tensor, block_size: int = 32) -> Tensor:
    """Q, K, V: (B, S, d). Returns (B, S, d)."""
    raise NotImplementedError

import torch
import torch.nn.functional as F
from torch import Tensor


def linear_attention(Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
    """Q, K: (B, S, d_k), V: (B, S, d_v). Returns (B, S, d_v)."""
    raise NotImplementedError

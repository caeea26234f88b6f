import torch
from torch import Tensor


def apply_rope(q: Tensor, k: Tensor) -> tuple[Tensor, Tensor]:
    """q, k: (B, S, D), with D even. Returns both, rotated."""
    raise NotImplementedError

import torch
from torch import Tensor


def conv2d_single(image: Tensor, kernel: Tensor) -> Tensor:
    """image: (H, W), kernel: (Kh, Kw). Returns (H - Kh + 1, W - Kw + 1)."""
    raise NotImplementedError

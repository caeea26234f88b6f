import torch
from torch import Tensor


def edge_kernel(bright_side: str, size: int = 3) -> Tensor:
    """bright_side: "left", "right", "top" or "bottom". Returns (size, size)."""
    raise NotImplementedError

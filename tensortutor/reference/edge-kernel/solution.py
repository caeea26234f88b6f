"""The kernel for `"left"` subtracts the window's right half from its left half. Every row sums to
0, so neither plain brightness nor a horizontal edge has any effect. Negating it swaps bright and
dark, and transposing it turns left into top. At size 3 this is the Prewitt kernel; Sobel's counts
the middle row twice, and is just as right.
"""

import torch
from torch import Tensor


def edge_kernel(bright_side: str, size: int = 3) -> Tensor:
    half = size // 2
    left = torch.tensor([[1.0] * half + [0.0] + [-1.0] * half] * size)
    return {"left": left, "right": -left, "top": left.T, "bottom": -left.T}[bright_side]

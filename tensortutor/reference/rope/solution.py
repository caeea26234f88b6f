"""The angles are the outer product of the positions and the frequencies, `(S, D / 2)`.

Viewing the features as `(D / 2, 2)` puts each pair on its own axis, where it is rotated like a
point in the plane. Rotating a query by `m` steps and a key by `n` leaves an angle of `m - n` steps
between them, so their dot product sees only the distance.
"""

import torch
from torch import Tensor


def rotate(x: Tensor) -> Tensor:
    length, width = x.shape[-2:]
    frequencies = 10000 ** (-torch.arange(0, width, 2, device=x.device) / width)
    angles = torch.outer(torch.arange(length, device=x.device), frequencies)
    cos, sin = angles.cos(), angles.sin()
    a, b = x.unflatten(-1, (-1, 2)).unbind(-1)
    return torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).flatten(-2)


def apply_rope(q: Tensor, k: Tensor) -> tuple[Tensor, Tensor]:
    return rotate(q), rotate(k)

"""The squares of all gradients add up to the square of one norm, and one factor scales them all, so
the step gets shorter but keeps its direction. The division happens only when the norm is over the
limit, so it is never by 0. The first line makes this work on a real model too: `model.parameters()`
is a generator that can be read only once, and a frozen parameter has no gradient.
"""

import math
from collections.abc import Iterable

from torch import Tensor


def clip_grad_norm(parameters: Iterable[Tensor], max_norm: float) -> float:
    gradients = [p.grad for p in parameters if p.grad is not None]
    norm = math.sqrt(sum(gradient.square().sum().item() for gradient in gradients))
    if norm > max_norm:
        for gradient in gradients:
            gradient.mul_(max_norm / norm)
    return norm

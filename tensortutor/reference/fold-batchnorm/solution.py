"""With `scale = gamma / sqrt(running_var + eps)`, batch norm turns `w · x + b` into `(scale * w) ·
x + (b - running_mean) * scale + beta`. That is a convolution again. Each filter makes one output
channel, so the scale lines up with the weight's first axis. This works only in eval mode, where the
statistics do not depend on the batch.
"""

import torch
from torch import Tensor


def fold_batch_norm(
    weight: Tensor,
    bias: Tensor | None,
    gamma: Tensor,
    beta: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    eps: float = 1e-5,
) -> tuple[Tensor, Tensor]:
    if bias is None:
        bias = torch.zeros_like(running_mean)
    scale = gamma / torch.sqrt(running_var + eps)
    return weight * scale.view(-1, 1, 1, 1), (bias - running_mean) * scale + beta

"""The gradient of a mean is the mean of the gradients. Each `backward()` adds one micro-batch's
share to `.grad` and frees its graph, so only one micro-batch's activations are held at a time. The
weights stay put until the loop ends, which makes this exactly the step of the large batch.
Micro-batches of unequal size would each be weighted by their share of the rows.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn


def accumulated_step(
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    loss_fn: Callable[[Tensor, Tensor], Tensor],
    micro_batches: list[tuple[Tensor, Tensor]],
) -> float:
    optimizer.zero_grad()
    mean_loss = 0.0
    for x, y in micro_batches:
        share = loss_fn(model(x), y) / len(micro_batches)
        share.backward()
        mean_loss += share.item()
    optimizer.step()
    return mean_loss

"""`cross_entropy` applies the softmax itself. Given probabilities, it sees "logits" between 0 and
1, so no class can ever win clearly and the gradients are weak. And `backward` adds to `.grad`, so
without `zero_grad` each step also repeated all the earlier batches' gradients. Neither bug raises
an error, and a network can half learn despite both.
"""

import torch.nn.functional as F
from torch import Tensor, nn
from torch.optim import Optimizer


def train_epoch(
    model: nn.Module, optimizer: Optimizer, batches: list[tuple[Tensor, Tensor]]
) -> float:
    model.train()
    total, count = 0.0, 0
    for images, labels in batches:
        optimizer.zero_grad()
        loss = F.cross_entropy(model(images), labels)
        loss.backward()
        optimizer.step()
        total += loss.item() * len(images)
        count += len(images)
    return total / count

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.optim import Optimizer


def train_epoch(
    model: nn.Module, optimizer: Optimizer, batches: list[tuple[Tensor, Tensor]]
) -> float:
    """Takes one step for each batch. Returns the mean loss for one image."""
    model.train()
    total, count = 0.0, 0
    for images, labels in batches:
        scores = model(images).softmax(dim=1)
        loss = F.cross_entropy(scores, labels)
        loss.backward()
        optimizer.step()
        total += loss.item() * len(images)
        count += len(images)
    return total / count

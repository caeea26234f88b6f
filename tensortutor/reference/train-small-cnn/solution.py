"""Each step clears the old gradients, measures the loss on a small batch, and lets Adam move every
weight. Small batches give many steps for little work, and a new order in each epoch keeps the
batches from repeating. `cross_entropy` takes the logits as they are. The network is judged on new
images, because doing well on those it has seen could be mere memory.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn


def train(model: nn.Module, images: Tensor, labels: Tensor) -> None:
    optimizer = torch.optim.Adam(model.parameters(), lr=0.005)
    model.train()
    for _ in range(3):
        for batch in torch.randperm(len(images)).split(16):
            optimizer.zero_grad()
            loss = F.cross_entropy(model(images[batch]), labels[batch])
            loss.backward()
            optimizer.step()

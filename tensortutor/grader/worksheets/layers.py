"""Shapes and parameter counts for references, taken from PyTorch's own layers."""

from collections.abc import Iterable, Sequence

import torch
from torch import nn


def count_parameters(module: nn.Module) -> int:
    return sum(parameter.numel() for parameter in module.parameters())


def trace(layers: Iterable[nn.Module], shape: Sequence[int]) -> list[tuple[tuple[int, ...], int]]:
    """Each layer's output shape, without the batch axis, and its number of parameters."""
    # An empty batch goes through every shape rule, and needs no arithmetic.
    batch = torch.empty(0, *shape)
    rows = []
    for layer in layers:
        batch = layer(batch)
        rows.append((tuple(batch.shape[1:]), count_parameters(layer)))
    return rows

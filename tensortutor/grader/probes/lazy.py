"""Gives lazy layers their weights, so that a probe can then set them."""

from typing import Any

import torch
from torch import Tensor, nn


@torch.no_grad()
def build_lazy_layers(model: Any, *inputs: Any) -> None:
    """Runs `forward` once if a layer, such as `nn.LazyLinear`, still waits for its first input."""
    parts = [model] if isinstance(model, nn.Module) else getattr(model, "__dict__", {}).values()
    parameters = (p for part in parts if isinstance(part, nn.Module) for p in part.parameters())
    if any(isinstance(parameter, nn.UninitializedParameter) for parameter in parameters):
        forward = model if isinstance(model, nn.Module) else model.forward
        forward(*(value.clone() if isinstance(value, Tensor) else value for value in inputs))

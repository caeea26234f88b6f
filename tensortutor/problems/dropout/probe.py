from typing import Any

import torch
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
    build_module,
)


def in_both_modes(entry: Entry, call: Call) -> Evidence:
    layer, x = build_module(entry, call), call.inputs["x"]
    output, gradient = _with_gradient(layer, x)
    eval_output, eval_gradient = _with_gradient(layer.eval(), x)
    return {
        "output": output,
        "output in eval mode": eval_output,
        "output of a second training pass": layer.train()(x),
        "gradient of x": gradient,
        "gradient of x in eval mode": eval_gradient,
    }


def _with_gradient(layer: nn.Module, x: Tensor) -> tuple[Any, Tensor]:
    leaf = x.clone().requires_grad_()
    output = layer(leaf.clone())
    if isinstance(output, Tensor) and output.requires_grad:
        output.sum().backward()
    return output, torch.zeros_like(x) if leaf.grad is None else leaf.grad

import torch
from torch import Tensor

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
    build_module,
)


def in_both_modes(entry: Entry, call: Call) -> Evidence:
    layer, x = build_module(entry, call), call.inputs["x"]
    leaf = x.clone().requires_grad_()
    output = layer(leaf.clone())
    if isinstance(output, Tensor) and output.requires_grad:
        output.sum().backward()
    return {
        "output": output,
        "output in eval mode": layer.eval()(x.clone()),
        "output of a second training pass": layer.train()(x),
        "gradient of x": torch.zeros_like(x) if leaf.grad is None else leaf.grad,
    }

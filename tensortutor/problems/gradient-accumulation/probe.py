import torch
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
)


class WatchedLinear(nn.Linear):
    """Counts the rows whose activations are held, waiting for a backward pass."""

    held = most_held = 0

    def forward(self, x: Tensor) -> Tensor:
        output = super().forward(x)
        if output.requires_grad:
            self.held += len(x)
            self.most_held = max(self.most_held, self.held)
            output.register_hook(self._release)
        return output

    def _release(self, gradient: Tensor) -> None:
        self.held -= len(gradient)


def stepped(entry: Entry, call: Call) -> Evidence:
    """Calls the entry point once for each of the `rounds`, with one model and one optimiser."""
    weight, rounds = call.inputs["weight"], call.inputs["rounds"]
    model = WatchedLinear(weight.shape[1], len(weight), bias=False)
    model.weight = nn.Parameter(weight.clone())
    if "old_gradient" in call.inputs:
        model.weight.grad = call.inputs["old_gradient"].clone()
    descent = torch.optim.SGD(model.parameters(), call.inputs["lr"], call.inputs.get("momentum", 0))
    loss_fn = getattr(nn, call.inputs["loss"])()
    evidence = {}
    for number, micro_batches in enumerate(rounds, 1):
        output = entry(model, descent, loss_fn, list(micro_batches))
        evidence[f"output of call {number}"] = output
        evidence[f"weight after call {number}"] = model.weight.detach().clone()
    return evidence | {
        "type of the output": "float" if isinstance(output, float) else type(output).__name__,
        "most rows waiting for a backward pass at one time": model.most_held,
    }

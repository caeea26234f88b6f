import torch
from torch import Tensor

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
    Unusable,
)


def fitted(entry: Entry, call: Call) -> Evidence:
    """Calls the method that the input `method` names, on the other inputs."""
    name, *arguments = call.inputs.values()
    method = getattr(call.run(entry), name, None)
    if not callable(method):
        raise Unusable(f"Your class needs a method `{name}`.")
    went_backward = False

    def on_reading(saved: Tensor) -> Tensor:
        nonlocal went_backward
        went_backward = True
        return saved

    # Only a backward pass reads what the forward pass saved.
    with torch.autograd.graph.saved_tensors_hooks(Tensor.detach, on_reading):
        output = method(*arguments)
    return {"output": output, "use of autograd": "a backward pass" if went_backward else "none"}

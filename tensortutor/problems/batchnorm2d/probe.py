import torch
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
    Unusable,
    build_module,
    differentiate,
)

PARAMETERS, STATISTICS = ("weight", "bias"), ("running_mean", "running_var")


def one_pass(entry: Entry, call: Call) -> Evidence:
    layer = _layer(entry, call)
    return {"output": layer(call.inputs["x"])} | _state(layer)


def gradients(entry: Entry, call: Call) -> Evidence:
    layer, x = _layer(entry, call), call.inputs["x"]
    leaves = {"x": x} | {name: getattr(layer, name) for name in PARAMETERS}
    evidence = differentiate(lambda: layer(x), leaves, call)
    for name in PARAMETERS:
        evidence[f"gradient of {name}"] = evidence[f"gradient of {name}"].flatten()
    tracked = sum(_tensor(layer, name).requires_grad for name in STATISTICS)
    return (
        evidence | _state(layer) | {"number of running statistics that require a gradient": tracked}
    )


def _layer(entry: Entry, call: Call) -> nn.Module:
    layer = build_module(entry, call)
    for name in (*PARAMETERS, *STATISTICS):
        tensor = _tensor(layer, name)
        if tensor.numel() != call.args[0]:
            raise Unusable(f"`{name}` must hold one value for each of the `num_features` channels.")
        if name in call.inputs:
            with torch.no_grad():
                tensor.copy_(call.inputs[name].view(tensor.shape))
    for batch in call.inputs.get("earlier_batches", ()):
        layer.train()(batch)
    return layer.train(call.inputs["training"])


def _tensor(layer: nn.Module, name: str) -> Tensor:
    tensor = getattr(layer, name, None)
    if not isinstance(tensor, Tensor):
        raise Unusable(f"Your module needs a tensor named `{name}`, created in `__init__`.")
    return tensor


def _state(layer: nn.Module) -> Evidence:
    learnt = [name for name, parameter in layer.named_parameters() if parameter.requires_grad]
    buffers = dict(layer.named_buffers())
    return {f"{name} afterwards": _tensor(layer, name).flatten() for name in STATISTICS} | {
        "list of trainable parameters": ", ".join(sorted(learnt)),
        "number of running statistics that are buffers": sum(s in buffers for s in STATISTICS),
    }

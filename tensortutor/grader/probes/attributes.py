"""Probes for a class whose contract names its attributes.

An input named "self.proj.weight" is copied into that attribute. The others go to `forward`.
"""

from contextlib import suppress
from typing import Any

import torch
from torch import Tensor, nn

from tensortutor.grader.probes.call import Call, Entry, Evidence, Unusable
from tensortutor.grader.probes.functions import GRADIENT_OF, differentiate, float_tensors
from tensortutor.grader.probes.lazy import build_lazy_layers
from tensortutor.grader.probes.networks import build_module

_SELF = "self."
TRAINABLE = "list of attributes that an optimiser could train"


def named_module(entry: Entry, call: Call) -> Evidence:
    """An `nn.Module`'s output, which of its named attributes train, and every gradient."""
    return _run(build_module(entry, call), call)


def named_class(entry: Entry, call: Call) -> Evidence:
    """The same, for a class that has a `forward` and need not be a module."""
    return _run(call.run(entry), call)


def starting_values(entry: Entry, call: Call) -> Evidence:
    """How each tensor that the input `attributes` names starts out, in a word or two."""
    # In this mode `torch.empty` is full of NaN, and not of leftovers that could pass for random.
    torch.set_deterministic_debug_mode("warn")
    try:
        model = call.run(entry)
    finally:
        torch.set_deterministic_debug_mode("default")
    names = call.inputs["attributes"]
    return {f"starting value of {name}": _in_words(attribute(model, name)) for name in names}


def attribute(model: Any, name: str) -> Tensor:
    """The tensor at a dotted name, such as "self.experts.0.weight"."""
    value, path = model, "self"
    for part in name.removeprefix(_SELF).split("."):
        if isinstance(value, list | tuple) and part.isdigit():
            found = value[int(part)] if int(part) < len(value) else None
        else:
            found = getattr(value, part, None)
        if found is None and value is model:
            raise Unusable(f"Your class needs an attribute `self.{part}`, created in `__init__`.")
        if found is None:
            raise Unusable(f"`{path}` must have a `{part}`, and yours has none.")
        value, path = found, f"{path}.{part}"
    if not isinstance(value, Tensor):
        raise Unusable(f"`{path}` must be a tensor, but is of type {type(value).__name__}.")
    return value


@torch.no_grad()
def set_attributes(model: Any, call: Call) -> dict[str, Tensor]:
    """Copies in each input named "self...", and returns the model's own tensors by those names.

    A bias that the case does not give is optional: if its layer has one, it is set to zero.
    """
    tensors = {name: attribute(model, name) for name in call.inputs if name.startswith(_SELF)}
    for name, tensor in tensors.items():
        wanted, got = tuple(call.inputs[name].shape), tuple(tensor.shape)
        if wanted != got:
            raise Unusable(f"`{name}` should have shape {wanted}, but has {got}.")
        tensor.copy_(call.inputs[name])
        layer, _, last = name.rpartition(".")
        if last == "weight" and layer != "self" and f"{layer}.bias" not in tensors:
            with suppress(Unusable):
                attribute(model, f"{layer}.bias").zero_()
    return tensors


def _run(model: Any, call: Call) -> Evidence:
    forward = model if isinstance(model, nn.Module) else getattr(model, "forward", None)
    if forward is None:
        raise Unusable("Your class needs a method `forward`.")
    inputs = {name: value for name, value in call.inputs.items() if not name.startswith(_SELF)}
    build_lazy_layers(model, *inputs.values())
    tensors = float_tensors(set_attributes(model, call))
    # What the student left frozen must stay so, and `differentiate` would thaw it.
    tracked = {name: tensor for name, tensor in tensors.items() if tensor.requires_grad}
    found = differentiate(lambda: forward(*inputs.values()), float_tensors(inputs) | tracked, call)
    trainable = ", ".join(name for name, tensor in tracked.items() if _trains(model, tensor))
    frozen = {GRADIENT_OF + n: torch.zeros_like(t) for n, t in tensors.items() if n not in tracked}
    return {"output": found["output"], TRAINABLE: trainable} | found | frozen


def _in_words(tensor: Tensor) -> str:
    if not tensor.isfinite().all():
        return "uninitialised"
    if not tensor.any():
        return "zero"
    return "constant" if tensor.min() == tensor.max() else "random"


def _trains(model: Any, tensor: Tensor) -> bool:
    if isinstance(model, nn.Module):
        return any(tensor is parameter for parameter in model.parameters())
    return tensor.is_leaf

from typing import Any

import torch
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
    Unusable,
    build_lazy_layers,
    build_module,
    differentiate_module,
    set_projections,
)


def without_a_cache(entry: Entry, call: Call) -> Evidence:
    model = _build(entry, call)
    return differentiate_module(lambda: _step(model, call.inputs["x"])[0], model, call)


def in_pieces(entry: Entry, call: Call) -> Evidence:
    """Feeds `x` in pieces, and then the last piece once more, with the cache that it had before."""
    model = _build(entry, call)
    first, *later = call.inputs["x"].split(call.inputs["pieces"], dim=1)
    evidence = {}
    with torch.no_grad():
        evidence["output of call 1"], cache = _step(model, first.contiguous())
        for number, piece in enumerate(later, 2):
            before = cache
            evidence[f"output of call {number}"], cache = _step(model, piece.contiguous(), before)
        evidence["cached K"], evidence["cached V"] = (tensor.clone() for tensor in cache)
        again, _ = _step(model, later[-1].contiguous(), before)
    return evidence | {"output when a cache is continued a second time": again}


def _build(entry: Entry, call: Call) -> nn.Module:
    model = build_module(entry, call).eval()
    build_lazy_layers(model, call.inputs["x"])
    set_projections(model.parameters(), lambda x: model(x)[0][:, -1], call.args[0], call)
    return model


def _step(model: nn.Module, *arguments: Any) -> tuple[Tensor, Any]:
    match model(*arguments):
        case (Tensor() as output, (Tensor(), Tensor()) as cache):
            return output, cache
    raise Unusable("`forward` must return `(output, (K, V))`, where all three are tensors.")

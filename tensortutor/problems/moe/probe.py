import torch
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
    Unusable,
    build_lazy_layers,
    build_module,
    differentiate,
    set_by_shape,
)


def with_known_weights(entry: Entry, call: Call) -> Evidence:
    model, x = build_module(entry, call).eval(), call.inputs["x"]
    experts, wanted = getattr(model, "experts", None), call.inputs["experts"]
    if not isinstance(experts, nn.ModuleList | nn.Sequential) or len(experts) != len(wanted):
        raise Unusable(
            f"`self.experts` must be an nn.ModuleList of {len(wanted)} modules. In a plain list "
            "they would be hidden from `parameters()`, and never be trained."
        )
    # A pass through the whole model would miss the experts that no token chooses.
    for part in (getattr(model, "router", None), *experts):
        build_lazy_layers(part, x.flatten(0, 1))
    set_by_shape(getattr(model, "router", None), "`self.router`", [call.inputs["router"]])
    for expert, values in zip(experts, wanted, strict=True):
        set_by_shape(expert, "Each expert", values)

    tracked = {name: value for name, value in model.named_parameters() if value.requires_grad}
    found = differentiate(lambda: model(x), {"x": x} | tracked, call)
    gradients = {value: found[f"gradient of {name}"] for name, value in tracked.items()}

    def size_of_gradient(part: nn.Module) -> Tensor:
        norms = [gradients[p].norm() for p in part.parameters() if p.ndim > 1 and p in gradients]
        return sum(norms, torch.zeros(()))

    return {
        "output": found["output"],
        "gradient of the router, as a norm": size_of_gradient(model.get_submodule("router")),
        "gradient of each expert, as a norm": torch.stack(list(map(size_of_gradient, experts))),
        "gradient of x": found["gradient of x"],
    }

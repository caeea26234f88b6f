import torch
from torch import nn

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
    attribute,
    build_lazy_layers,
    build_module,
    differentiate_module,
    set_by_shape,
    set_projections,
)


def with_known_weights(entry: Entry, call: Call) -> Evidence:
    model = _prepared(entry, call)
    return differentiate_module(lambda: model(call.inputs["x"]), model, call)


def without_a_shift(entry: Entry, call: Call) -> Evidence:
    """A token of zeros then has scores of exactly 0. Its gradient would only measure `eps`."""
    model = _prepared(entry, call)
    attribute(model, "ln1.bias").detach().zero_()
    return {"output": model(call.inputs["x"])}


def with_a_high_gain(entry: Entry, call: Call) -> Evidence:
    """The softmax then saturates, and its gradient would only measure rounding."""
    model = _prepared(entry, call)
    attribute(model, "ln1.weight").detach().mul_(12)
    return {"output": model(call.inputs["x"])}


def _prepared(entry: Entry, call: Call) -> nn.Module:
    model, width = build_module(entry, call).eval(), call.args[0]
    build_lazy_layers(model, call.inputs["x"])
    generator = call.generator()
    up, down = torch.randn(2, 4 * width, width, generator=generator, dtype=torch.float32)
    norms = [attribute(model, f"ln{n}.{part}") for n in (1, 2) for part in ("weight", "bias")]

    # The MLP is silenced, and the norms left as they start, while the projections are told apart.
    set_by_shape(getattr(model, "mlp", None), "`self.mlp`", [0 * up, 0 * down.T])
    named = {*norms, *model.get_submodule("mlp").parameters()}
    attention = [parameter for parameter in model.parameters() if parameter not in named]
    set_projections(attention, lambda x: model(x)[:, -1], width, call)

    set_by_shape(model.mlp, "`self.mlp`", [up / width**0.5, down.T / (4 * width) ** 0.5])
    for tensor, centre in zip(norms, (1, 0, 1, 0), strict=True):
        spread = torch.rand(width, generator=generator, dtype=torch.float32) - 0.5
        tensor.detach().copy_(centre + spread)
    return model

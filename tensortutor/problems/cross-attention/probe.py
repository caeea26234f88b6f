import re

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
    build_lazy_layers,
    build_module,
    differentiate_module,
    set_projections,
)


def with_known_weights(entry: Entry, call: Call) -> Evidence:
    model = build_module(entry, call).eval()
    build_lazy_layers(model, *call.inputs.values())
    named = sorted(model.named_parameters(), key=lambda pair: _likely_role(pair[0]))
    set_projections(dict(named).values(), lambda x: model(x.clone(), x)[:, -1], call.args[0], call)
    return differentiate_module(lambda: model(*call.inputs.values()), model, call)


def _likely_role(name: str) -> int:
    """Wrong code can hide what its layers do. They are then taken in the order q, k, v, output."""
    initial = re.search(r"(?:^|[._])w?([qkv])", name.lower())
    return "qkv".index(initial[1]) if initial else 3


def output_only(entry: Entry, call: Call) -> Evidence:
    """A saturated softmax leaves only rounding in the gradients."""
    return {"output": with_known_weights(entry, call)["output"]}

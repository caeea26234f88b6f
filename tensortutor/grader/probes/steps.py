"""Probes for state that is carried from one step to the next."""

from dataclasses import replace
from typing import Any

from torch import Tensor, nn

from tensortutor.grader.probes.call import Call, Entry, Evidence, Unusable
from tensortutor.grader.probes.functions import differentiate, float_tensors


def optimiser(entry: Entry, call: Call) -> Evidence:
    """The parameters after each round of `zero_grad()`, a backward pass and `step()`.

    The first argument holds the parameters' starting values, and the input `gradients` holds, for
    each step, a gradient or None for each. With the input `as_generator`, the parameters arrive
    as they do from `model.parameters()`.
    """
    start, *rest = call.args
    parameters = [nn.Parameter(tensor.clone()) for tensor in start]
    given = (p for p in parameters) if call.inputs.get("as_generator") else list(parameters)
    built = replace(call, args=(given, *rest)).run(entry)
    for method in ("zero_grad", "step"):
        if not callable(getattr(built, method, None)):
            raise Unusable(f"Your class needs a method `{method}`.")
    evidence = {}
    for step, gradients in enumerate(call.inputs["gradients"], 1):
        built.zero_grad()
        for parameter, gradient in zip(parameters, gradients, strict=True):
            if gradient is not None:
                (parameter * gradient).sum().backward()
        built.step()
        for index, parameter in enumerate(parameters):
            evidence[f"value of parameter {index} after step {step}"] = parameter.detach().clone()
    return evidence


def unrolled(entry: Entry, call: Call) -> Evidence:
    """The last state of a cell that is run along a sequence, and its gradients through time.

    The first argument is the sequence, with time as its first axis. The second is the first state,
    a tensor or a tuple of them; what each call returns takes its place in the next.
    """
    sequence, first, *rest = call.args
    leaves = float_tensors(call.arguments)
    if not isinstance(first, Tensor):
        name = [*call.arguments][1]
        leaves |= {f"{name}[{index}]": part for index, part in enumerate(first)}

    def last_state() -> Any:
        state = first
        for item in sequence:
            state = replace(call, args=(item, state, *rest)).run(entry)
            if _form_of(state) != _form_of(first):
                # Shown as it is: feeding it back would only raise an error that hides the cause.
                break
        return state

    return differentiate(last_state, leaves, call)


def _form_of(state: Any) -> Any:
    if isinstance(state, list | tuple):
        return [_form_of(part) for part in state]
    return state.shape if isinstance(state, Tensor) else None

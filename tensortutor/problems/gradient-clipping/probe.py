from dataclasses import replace

from torch import nn

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
)


def clipped(entry: Entry, call: Call) -> Evidence:
    parameters = [nn.Parameter(values.clone()) for values in call.args[0]]
    for parameter, gradient in zip(parameters, call.inputs["gradients"], strict=True):
        parameter.grad = gradient.clone()
    output = replace(call, args=(list(parameters), *call.args[1:])).run(entry)
    return (
        {"output": output}
        | {f".grad of parameter {index}": p.grad for index, p in enumerate(parameters)}
        | {f"value of parameter {index}": p for index, p in enumerate(parameters)}
    )

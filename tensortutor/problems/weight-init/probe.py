import torch

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
)


def filled_twice(entry: Entry, call: Call) -> Evidence:
    (weight,) = call.args
    other = weight.clone()
    output = call.run(entry)
    entry(other)
    return {
        "output": output,
        "weight after the call": weight,
        "returns its argument": output is weight,
        "repeats itself": torch.equal(weight, other),
    }

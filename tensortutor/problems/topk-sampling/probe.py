import operator
from dataclasses import replace

import torch
from torch import Tensor

from tensortutor.grader.authoring import Call, Entry, Evidence, Unusable


def tokens_drawn(entry: Entry, call: Call) -> Evidence:
    drawn = _count(entry, call).nonzero().flatten().tolist()
    return {"set of tokens that came up": str(set(drawn))}


def counts(entry: Entry, call: Call) -> Evidence:
    return {"counts": _count(entry, call)}


def counts_by_temperature(entry: Entry, call: Call) -> Evidence:
    calls = [replace(call, kwargs={"temperature": value}) for value in call.inputs["temperatures"]]
    seed, tallies = torch.initial_seed(), torch.stack([_count(entry, each) for each in calls])
    if torch.initial_seed() != seed and (tallies.count_nonzero(1) == 1).all():
        raise Unusable("Your function sets a seed, so every call draws the same token.")
    return {"counts": tallies}


def _count(entry: Entry, call: Call) -> Tensor:
    (logits,) = call.args
    tally = [0] * len(logits)
    for _ in range(call.inputs["draws"]):
        # A copy, because filtering the logits in place is common and does no harm.
        result = replace(call, args=(logits.clone(),)).run(entry)
        try:
            token = operator.index(result)
        except TypeError:
            kind = type(result).__name__
            raise Unusable(f"Return one token's index as an int. Yours is a {kind}.") from None
        if not 0 <= token < len(tally):
            raise Unusable(f"You return {token}, but there are only {len(tally)} tokens.")
        tally[token] += 1
    return torch.tensor(tally)

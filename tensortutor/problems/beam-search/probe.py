import operator
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from tensortutor.grader.authoring import Call, Entry, Evidence, Unusable


def with_a_model(entry: Entry, call: Call) -> Evidence:
    """Passes a table of next-token probabilities as a function, in the first argument's place."""
    _, *others = call.args
    rows = {tuple(tokens): row for tokens, row in call.inputs["_table"]}
    ending, eos = torch.tensor(call.inputs["_otherwise"]), call.arguments["eos_token"]

    def log_prob_fn(tokens: Any) -> Tensor:
        sequence = _integers(
            tokens, "`log_prob_fn` takes one sequence: a list or a 1-D tensor of ints."
        )
        if sequence[:1] != (call.arguments["start_token"],):
            raise Unusable(
                "`log_prob_fn` takes the whole sequence so far, from `start_token` on. You pass "
                f"{list(sequence)}."
            )
        if eos in sequence:
            return torch.linspace(0, 0.1, len(ending)).log_softmax(0)
        # Too small to reorder sums. It spares a wrong ranking ties, which would hide its cause.
        nudge = hash(sequence) % 1009 * 1e-7
        return (torch.tensor(rows[sequence]) if sequence in rows else ending).log() - nudge

    result = replace(call, args=(log_prob_fn, *others)).run(entry)
    sequence = _integers(result, "Return the best sequence alone, as a list of ints.")
    return {"sequence": str(list(sequence))}


def _integers(tokens: Any, complaint: str) -> tuple[int, ...]:
    try:
        return tuple(map(operator.index, tokens))
    except TypeError:
        raise Unusable(complaint) from None

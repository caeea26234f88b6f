import operator
from collections import Counter

import torch

from tensortutor.grader.authoring import Call, Entry, Evidence, Unusable


def results_seen(entry: Entry, call: Call) -> Evidence:
    # Once is not enough: `rand() <= 0` is true one time in 2 ** 24.
    seen = sorted(list(result) for result, count in _results(entry, call).items() if count > 1)
    return {"set of results that came up": " or ".join(map(str, seen))}


def first_tokens(entry: Entry, call: Call) -> Evidence:
    counts = torch.zeros(call.args[0].shape[1], dtype=torch.int64)
    for result, count in _results(entry, call).items():
        if not result or not 0 <= result[0] < len(counts):
            raise Unusable(f"Your result {list(result)} does not start with a token.")
        counts[result[0]] += count
    return {"counts": counts}


def _results(entry: Entry, call: Call) -> Counter[tuple[int, ...]]:
    seed, results = torch.initial_seed(), [call.run(entry)]
    chosen_seed = torch.initial_seed()
    results += [call.run(entry) for _ in range(call.inputs["calls"] - 1)]
    if seed != chosen_seed == torch.initial_seed():
        raise Unusable("Your function sets a seed, so every call draws the same numbers.")
    try:
        return Counter(tuple(map(operator.index, result)) for result in results)
    except TypeError:
        raise Unusable("Return a list of token indices, each an int, on every path.") from None

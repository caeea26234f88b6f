from collections.abc import Sequence

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
    differentiate,
)

STATISTICS = ("running_mean", "running_var")


def one_pass(entry: Entry, call: Call) -> Evidence:
    """Training may update the variance in two ways, so `statistics` looks at that by itself."""
    variance = call.arguments["running_var"]
    before = variance.clone()
    evidence = {"output": call.run(entry)} | _afterwards(call, STATISTICS[:1])
    if not _trains(call):
        evidence["state of running_var"] = "unchanged" if variance.equal(before) else "changed"
    return evidence


def statistics(entry: Entry, call: Call) -> Evidence:
    call.run(entry)
    return _afterwards(call, STATISTICS)


def gradients(entry: Entry, call: Call) -> Evidence:
    leaves = {name: call.arguments[name] for name in ("x", "gamma", "beta")}
    evidence = differentiate(lambda: call.run(entry), leaves, call)
    tracked = sum(call.arguments[name].requires_grad for name in STATISTICS)
    return evidence | {"number of running statistics that require a gradient": tracked}


def _trains(call: Call) -> bool:
    return bool(call.kwargs.get("training", True))


def _afterwards(call: Call, names: Sequence[str]) -> Evidence:
    return {f"{name} after the call": call.arguments[name] for name in names}

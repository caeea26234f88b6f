from tensortutor.grader.authoring import Call, Entry, Evidence, starting_values

BIAS = "starting value of self.bias"


def with_any_bias(entry: Entry, call: Call) -> Evidence:
    """The bias may start at any values, as long as it is given some."""
    evidence = starting_values(entry, call)
    return evidence if evidence[BIAS] == "uninitialised" else evidence | {BIAS: "initialised"}

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
    differentiate,
)


def policy_gradients(entry: Entry, call: Call) -> Evidence:
    leaves = {name: value for name, value in call.arguments.items() if name.startswith("policy")}
    return differentiate(lambda: call.run(entry), leaves, call)

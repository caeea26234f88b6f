from tensortutor.grader.authoring import Call, Entry, Evidence, named_module


def on_a_slice(entry: Entry, call: Call) -> Evidence:
    """Sliced here, because a case's tensors arrive contiguous."""
    return named_module(entry, call.on(indices=call.inputs["indices"][:, :-1]))

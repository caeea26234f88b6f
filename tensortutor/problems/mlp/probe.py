from tensortutor.grader.authoring import Call, Entry, Evidence, named_module


def output_only(entry: Entry, call: Call) -> Evidence:
    """The textbook sigmoid, `1 / (1 + exp(-z))`, has no finite gradient far below zero."""
    return {"output": named_module(entry, call)["output"]}

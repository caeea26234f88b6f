from tensortutor.grader.authoring import Call, Entry, Evidence, allocations


def with_work(entry: Entry, call: Call) -> Evidence:
    output, shapes = allocations(lambda: call.run(entry))
    length = call.args[0].shape[1]
    is_linear = sum(shape.numel() for shape in shapes) < length**2 / 2
    return {"output": output, "growth of the work": "linear" if is_linear else "quadratic"}

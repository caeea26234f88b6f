from tensortutor.grader.authoring import Call, Entry, Evidence, allocations


def with_memory(entry: Entry, call: Call) -> Evidence:
    output, shapes = allocations(lambda: call.run(entry))
    length, block = call.args[0].shape[1], call.arguments["block_size"]
    holds_all = any(
        shape.numel() >= length**2 or (shape.numel() >= block * length and shape[-1] >= length)
        for shape in shapes
    )
    return {"output": output, "number of keys scored at once": "all" if holds_all else "a block"}

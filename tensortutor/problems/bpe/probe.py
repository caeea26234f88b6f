from tensortutor.grader.authoring import Call, Entry, Evidence, Unusable


def trained(entry: Entry, call: Call) -> Evidence:
    model = call.run(entry)
    for method in ("train", "encode"):
        if not callable(getattr(model, method, None)):
            raise Unusable(f"Your class needs a method `{method}`.")
    if getattr(model, "merges", None):
        raise Unusable(
            "A new `SimpleBPE` already has merges. A list in the class body is shared by all "
            "instances: create it in `__init__`."
        )
    model.train(call.inputs["corpus"], call.inputs["num_merges"])
    merges = getattr(model, "merges", None)
    if not isinstance(merges, list | tuple | dict):
        raise Unusable("After `train`, `self.merges` must be a list of pairs.")
    return {"merges": list(merges), "output of encode": model.encode(call.inputs["text"])}

from tensortutor.grader.authoring import Call, Entry, Evidence, build_module, starting_values


def before_tuning(entry: Entry, call: Call) -> Evidence:
    trainable = sum(p.numel() for p in build_module(entry, call).parameters() if p.requires_grad)
    return starting_values(entry, call) | {"number of trainable values": trainable}

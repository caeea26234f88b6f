import torch

from tensortutor.grader.authoring import Call, Entry, Evidence, Unusable, attribute, build_module


def quantised(entry: Entry, call: Call) -> Evidence:
    model, x = build_module(entry, call), call.inputs["x"]
    integers, scale = attribute(model, "weight_int8"), attribute(model, "scale")
    if integers.dtype != torch.int8:
        raise Unusable(f"`self.weight_int8` must have dtype torch.int8, but has {integers.dtype}.")
    if {integers, scale} & set(model.parameters()):
        raise Unusable("`weight_int8` and `scale` must not be parameters. Use `register_buffer`.")
    scales, is_zero = scale.flatten(), ~call.args[0].any(1)
    if scales.shape == is_zero.shape:
        # A row of zeros may have any scale.
        scales = scales.masked_fill(is_zero, 0)
    evidence = {"scale": scales, "weight_int8": integers.clone(), "output": model(x)}
    integers.neg_()
    return evidence | {"output after weight_int8 is negated": model(x)}

"""Names what one torch call does, as a row of a layer table."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from torch import Tensor

# Kind, settings, output shape and parameter count. Settings are joined by ", " in a fixed order.
Row = tuple[str, str, list[int], int]

CONVOLUTION = "convolution"
LINEAR = "linear"
BATCH_NORM = "batch norm"
RELU = "ReLU"
MAX_POOL = "max pool"
AVERAGE_POOL = "average pool"
GLOBAL_AVERAGE = "global average pool"
GLOBAL_MAX = "global max pool"
FLATTEN = "flatten"
ADD = "add"
PAD = "pad"
GLOBAL_SUM = "global sum"
# Other ways to join two branches.
MERGES = {"mul": "multiply", "sub": "subtract", "cat": "concatenate"}
# Settings that only a wrong network has.
REUSED = "weights used before"
BATCH_STATISTICS = "batch statistics in eval mode"
NOT_AFFINE = "no scale and shift"
COPIED_BORDER = "border copied from the image"
DROPOUT = "dropout"
SOFTMAX = "softmax"
ACTIVATIONS = frozenset(
    {"leaky_relu", "relu6", "hardtanh", "gelu", "silu", "elu", "selu", "prelu", "tanh", "sigmoid"}
)
OTHERS = frozenset({"instance_norm", "group_norm", "layer_norm", "argmax"})

_USUAL_EPS = 1e-5
_PLAIN = {"relu": RELU, "softmax": SOFTMAX, "log_softmax": SOFTMAX, "dropout2d": DROPOUT}
_PLAIN |= {"dropout": DROPOUT}
_RESHAPES = {"view", "reshape", "flatten", "squeeze", "unsqueeze", "getitem"}
_COPIES = {"contiguous", "clone", "to", "float", "type_as"}
_WEIGHTED = ("conv2d", "linear", "batch_norm")
_PARAMETERS = {
    "conv2d": ("input", "weight", "bias", "stride", "padding", "dilation", "groups"),
    "linear": ("input", "weight", "bias"),
    "batch_norm": (
        "input",
        "running_mean",
        "running_var",
        "weight",
        "bias",
        "training",
        "momentum",
        "eps",
    ),
    "clamp": ("input", "min", "max"),
    PAD: ("input", "pad", "mode"),
    "pool": ("input", "kernel_size", "stride", "padding"),
}


def describe(
    name: str, args: Sequence[Any], kwargs: Mapping[str, Any], inputs: list[Tensor], output: Tensor
) -> Row | None:
    """None for a call that only copies or reshapes; its own name for a call that is no layer."""
    if name in _COPIES:
        return None
    x, shape = inputs[0], list(output.shape)
    if name in _RESHAPES and output.numel() == x.numel():
        return (FLATTEN, "", shape, 0) if output.ndim <= 2 < x.ndim else None
    if name in _WEIGHTED:
        given = _named(name, args, kwargs)
        count = sum(given[key].numel() for key in ("weight", "bias") if given.get(key) is not None)
        return (*_weighted_layer(name, given), shape, count)
    if name in ("add", "iadd") and len(inputs) == 2:
        return ADD, "", shape, 0
    if name in MERGES and len(inputs) == 2:
        return MERGES[name], "", shape, 0
    if name == PAD and _named(PAD, args, kwargs).get("mode", "constant") != "constant":
        return PAD, COPIED_BORDER, shape, 0
    if _clamps_at_zero(name, args, kwargs):
        is_capped = _named("clamp", args, kwargs).get("max") not in (None, math.inf)
        return "hardtanh" if is_capped else RELU, "", shape, 0
    if "pool2d" in name or name in ("mean", "amax", "sum"):
        return (*_pooling(name, _named("pool", args, kwargs), x, output), shape, 0)
    return _PLAIN.get(name, name), "", shape, 0


def has_swapped_start(args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool:
    """Whether a batch norm's scale or variance is all 0 while its shift or mean is all 1.

    Swapping two tensors of one shape only renames them, so it shows in nothing but these values.
    """
    given = _named("batch_norm", args, kwargs)
    return any(
        given.get(zeros) is not None
        and given.get(ones) is not None
        and not given[zeros].any()
        and bool((given[ones] == 1).all())
        for zeros, ones in (("weight", "bias"), ("running_var", "running_mean"))
    )


def weight_of(name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Tensor | None:
    return _named(name, args, kwargs).get("weight") if name in _WEIGHTED else None


def _clamps_at_zero(name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool:
    if name not in ("clamp", "clamp_min", "clip"):
        return False
    given = _named("clamp", args, kwargs)
    return type(given.get("min")) in (int, float) and given["min"] == 0


def _named(function: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
    return dict(zip(_PARAMETERS[function], args, strict=False)) | dict(kwargs)


def _weighted_layer(name: str, given: dict[str, Any]) -> tuple[str, str]:
    if name == "batch_norm":
        # The traced pass is in eval mode.
        unusual = {BATCH_STATISTICS: given.get("training"), NOT_AFFINE: given.get("weight") is None}
        unusual[f"eps {given.get('eps')}"] = given.get("eps", _USUAL_EPS) != _USUAL_EPS
        return BATCH_NORM, ", ".join(setting for setting, holds in unusual.items() if holds)
    weight = given["weight"]
    bias = "no bias" if given.get("bias") is None else "bias"
    if name == "linear":
        return LINEAR, f"{len(weight)} outputs, {bias}"
    kernel, padding = weight.shape[2:], given.get("padding", 0)
    dilation = _pair(given.get("dilation", 1))
    if isinstance(padding, str):
        reach = (step * (size - 1) // 2 for step, size in zip(dilation, kernel, strict=True))
        padding = tuple(reach) if padding == "same" else 0
    settings = [f"{len(weight)} filters", _window(kernel, given.get("stride", 1), padding), bias]
    if dilation != (1, 1):
        settings.append(f"dilation {_size(dilation)}")
    if given.get("groups", 1) != 1:
        settings.append(f"{given['groups']} groups")
    return CONVOLUTION, ", ".join(settings)


def _pooling(name: str, given: dict[str, Any], x: Tensor, output: Tensor) -> tuple[str, str]:
    is_max = "max" in name
    kernel = given["kernel_size"] if name.startswith(("max_pool", "avg_pool")) else None
    covers_all = kernel is None or _pair(kernel) == x.shape[-2:]
    if x.ndim > 2 and output.numel() == x.shape[0] * x.shape[1] and covers_all:
        return GLOBAL_SUM if name == "sum" else GLOBAL_MAX if is_max else GLOBAL_AVERAGE, ""
    if kernel is None:
        return name, ""
    settings = _window(kernel, given.get("stride") or kernel, given.get("padding", 0))
    return MAX_POOL if is_max else AVERAGE_POOL, settings


def _window(kernel: Any, stride: Any, padding: Any) -> str:
    rows, columns = _pair(kernel)
    return f"{rows}×{columns}, stride {_size(stride)}, padding {_size(padding)}"


def _pair(value: Any) -> tuple[int, int]:
    return (value[0], value[-1]) if isinstance(value, Sequence) else (value, value)


def _size(value: Any) -> str:
    rows, columns = _pair(value)
    return str(rows) if rows == columns else f"{rows}×{columns}"

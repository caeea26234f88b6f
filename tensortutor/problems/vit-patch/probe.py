from contextlib import suppress

import torch
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
    Unusable,
    build_lazy_layers,
    build_module,
    differentiate_module,
    set_by_shape,
)


def with_known_weights(entry: Entry, call: Call) -> Evidence:
    model, x = build_module(entry, call).eval(), call.inputs["x"]
    if not hasattr(model, "num_patches"):
        raise Unusable("Your class needs an attribute `self.num_patches`, set in `__init__`.")
    build_lazy_layers(model, x)
    _, patch, channels, width = call.args
    shape = width, channels * patch**2
    weight = torch.randn(shape, generator=call.generator(), dtype=torch.float32)
    _set_projection(model, weight[:, _pixels_read(model, x, patch, shape)])
    found = differentiate_module(lambda: model(x), model, call)
    return found | {"value of num_patches": model.num_patches}


def _pixels_read(model: nn.Module, x: Tensor, patch: int, shape: tuple[int, int]) -> Tensor:
    """The pixel of a patch that each column of weights reads: any order of flattening is right."""
    columns = torch.arange(shape[1])
    _set_projection(model, (columns + 1.0).expand(shape))
    # Positive, so that a stray ReLU hides nothing.
    image = torch.ones_like(x).requires_grad_()
    # Code that raises here does so again on the case itself, where the student can follow it.
    with suppress(Exception):
        (gradient,) = torch.autograd.grad(model(image).flatten()[0], image)
        numbers, pixels = gradient[0, :, :patch, :patch].flatten().round().sort()
        if torch.equal(numbers, columns + 1.0):
            return pixels
    return columns


@torch.no_grad()
def _set_projection(model: nn.Module, weight: Tensor) -> None:
    """The features may be the weight's first axis or its last. A bias may have axes of size 1."""
    width = len(weight)
    others = [parameter for parameter in model.parameters() if parameter.numel() != width]
    match others:
        case [own] if own.numel() == weight.numel() and width in (len(own), own.shape[-1]):
            for parameter in model.parameters():
                parameter.zero_()
            own.copy_((weight if len(own) == width else weight.T).reshape(own.shape))
        case _:
            set_by_shape(model, "Your module", [weight])

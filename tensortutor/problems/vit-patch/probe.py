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
    set_by_shape(model, "Your module", [weight[:, _pixels_read(model, x, patch, shape)]])
    found = differentiate_module(lambda: model(x), model, call)
    return found | {"value of num_patches": model.num_patches}


def _pixels_read(model: nn.Module, x: Tensor, patch: int, shape: tuple[int, int]) -> Tensor:
    """The pixel of a patch that each column of weights reads: any order of flattening is right."""
    columns = torch.arange(shape[1])
    set_by_shape(model, "Your module", [(columns + 1.0).expand(shape)])
    image = x.clone().requires_grad_()
    # Code that raises here does so again on the case itself, where the student can follow it.
    with suppress(Exception):
        (gradient,) = torch.autograd.grad(model(image).flatten()[0], image)
        numbers, pixels = gradient[0, :, :patch, :patch].flatten().round().sort()
        if torch.equal(numbers, columns + 1.0):
            return pixels
    return columns

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from tensortutor.grader.worksheets.authoring import Answers, Sizes, mistake, working


def answers(planes: Tensor, channel: int) -> Answers:
    return {"plane": planes[channel], "value": planes[channel, 0, 1] / 255}


def reference(image: Tensor, photograph: Sizes, _channel: int, _order: Sizes) -> Answers:
    picture = torch.empty(photograph, device="meta")
    return answers(image.permute(2, 0, 1), _channel) | {
        "batch": picture.permute(2, 0, 1).unsqueeze(0).shape,
        "permuted": picture.permute(_order).shape,
    }


@mistake
def reshaped(image: Tensor, _channel: int, **_: Any) -> Answers:
    """These are the values that `reshape` would give. `permute` takes one value from each pixel."""
    return answers(image.reshape(3, *image.shape[:2]), _channel)


@mistake
def transposed(image: Tensor, _channel: int, **_: Any) -> Answers:
    """Your plane has its rows and columns swapped. `image[0]` is the top *row* of the picture."""
    return {"plane": image[..., _channel].T}


@mistake
def not_scaled(image: Tensor, _channel: int, **_: Any) -> Answers:
    """You found the right value, but the batch holds it divided by 255."""
    return {"value": image[0, 1, _channel]}


@mistake
def no_batch_axis(photograph: Sizes, **_: Any) -> Answers:
    """A batch has four axes, even when it holds one image."""
    return {"batch": (photograph[2], *photograph[:2])}


@mistake
def width_first(photograph: Sizes, **_: Any) -> Answers:
    """Height comes before width, in the image and in the batch."""
    return {"batch": (1, *reversed(photograph))}


@mistake
def inverse_order(photograph: Sizes, _order: Sizes, **_: Any) -> Answers:
    """You read the arguments as where each axis goes. They say where each new axis comes *from*."""
    return {"permuted": [photograph[_order.index(axis)] for axis in range(3)]}


def worked(image: Tensor, photograph: Sizes, _channel: int, _order: Sizes) -> Iterator[str]:
    plane, value, batch, permuted = reference(image, photograph, _channel, _order).values()
    yield (
        f"`planes[{_channel}]` takes channel {_channel} of every pixel. "
        f"Each `image[i]` gives it one row:\n\n{working.matrix(plane)}"
    )
    yield (
        f"`batch[0, {_channel}, 0, 1]` is `image[0, 1, {_channel}] / 255`: "
        f"{working.number(plane[0, 1])} / 255, or {working.number(value)} to two decimals."
    )
    yield f"The channels move to the front, after a batch axis of 1: {working.shape(batch)}."
    yield (
        f"`permute{_order}` lists the old axes {_order[0]}, {_order[1]} and {_order[2]} of "
        f"{working.shape(photograph)}: {working.shape(permuted)}."
    )

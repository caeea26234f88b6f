import numpy as np
import torch
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(image: np.ndarray) -> Tensor:
    return _bytes(image) / 255


def _bytes(image: np.ndarray) -> Tensor:
    return torch.from_numpy(image).movedim(-1, 0)[None]


@mistake
def not_scaled(image: np.ndarray) -> Tensor:
    """The values still run from 0 to 255. Divide by the largest value that a byte can hold."""
    return _bytes(image).float()


@mistake
def still_bytes(image: np.ndarray) -> Tensor:
    """The result is still `uint8`, from 0 to 255. Convert it to float and divide by 255."""
    return _bytes(image)


@mistake
def divides_by_256(image: np.ndarray) -> Tensor:
    """You divide by 256, so white never reaches 1. The largest byte is 255."""
    return _bytes(image) / 256


@mistake
def divides_by_the_maximum(image: np.ndarray) -> Tensor:
    """You divide by this image's own brightest value, which makes a dark image bright. Always
    divide by 255.
    """
    return _bytes(image) / _bytes(image).max()


@mistake
def stretches_the_range(image: np.ndarray) -> Tensor:
    """You stretch this image's own range to 0 to 1. Every image must be scaled alike, by 255."""
    values = _bytes(image).float()
    return (values - values.min()) / (values.max() - values.min())


@mistake
def scales_only_bright_images(image: np.ndarray) -> Tensor:
    """You divide by 255 only when some value is above 1, so a nearly black image turns white.
    Bytes always need dividing.
    """
    return reference(image) if image.max() > 1 else _bytes(image).float()


@mistake
def centred_on_zero(image: np.ndarray) -> Tensor:
    """Your values run from −1 to 1. They should run from 0 to 1."""
    return reference(image) * 2 - 1


@mistake
def floor_division(image: np.ndarray) -> Tensor:
    """`//` rounds down, so nearly every value becomes 0. Use `/`."""
    return (_bytes(image) // 255).float()


@mistake
def divides_twice(image: np.ndarray) -> Tensor:
    """The values are divided by 255 twice."""
    return reference(image) / 255


@mistake
def float64(image: np.ndarray) -> Tensor:
    """The result is `float64`, which is what dividing in NumPy gives. Layers expect `float32`."""
    return _bytes(image).double() / 255


@mistake
def reshape_for_permute(image: np.ndarray) -> Tensor:
    """`reshape` and `view` keep the values in their order, so colours and positions get mixed. To
    move an axis, use `permute`.
    """
    height, width, channels = image.shape
    return torch.from_numpy(image).reshape(1, channels, height, width) / 255


@mistake
def rows_and_columns_swapped(image: np.ndarray) -> Tensor:
    """Height and width have changed places, as they do with `.T` or `transpose(0, 2)`. Only the
    channel axis should move.
    """
    return reference(image).transpose(2, 3)


@mistake
def permutation_inverted(image: np.ndarray) -> Tensor:
    """Your permutation is the one that goes the other way. `permute` lists, for each new axis, the
    old axis that it comes from.
    """
    return torch.from_numpy(image).permute(1, 2, 0)[None] / 255


@mistake
def channels_still_last(image: np.ndarray) -> Tensor:
    """The channels are still the last axis. They belong before the height."""
    return torch.from_numpy(image)[None] / 255


@mistake
def no_batch_axis(image: np.ndarray) -> Tensor:
    """The batch axis is missing. One image is a batch of one: shape (1, C, H, W)."""
    return reference(image)[0]


@mistake
def batch_axis_second(image: np.ndarray) -> Tensor:
    """The new axis is second. The batch axis comes first."""
    return reference(image).transpose(0, 1)


@mistake
def channels_reversed(image: np.ndarray) -> Tensor:
    """The channels come out in reverse order. Keep them as they are."""
    return reference(image).flip(1)


@mistake
def first_three_channels(image: np.ndarray) -> Tensor:
    """You keep only three channels. An image may have more, such as one for transparency."""
    return reference(image)[:, :3]


@mistake
def signed_bytes(image: np.ndarray) -> Tensor:
    """Values above 127 turn negative, as they do in `int8`. Convert straight to floats."""
    return reference(image.astype(np.int8))

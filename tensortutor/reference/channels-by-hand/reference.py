from collections.abc import Iterator

import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.worksheets.authoring import mistake, working


def reference(image: Tensor, kernels: Tensor, bias: int) -> Tensor:
    return F.conv2d(image[None], kernels[None], torch.tensor([float(bias)]))[0, 0]


@mistake
def no_bias(image: Tensor, kernels: Tensor, bias: int) -> Tensor:
    """Your sums are right, but the bias is missing from every cell."""
    return reference(image, kernels, 0)


@mistake
def bias_for_each_channel(image: Tensor, kernels: Tensor, bias: int) -> Tensor:
    """You added the bias once for each channel. A filter has only one."""
    return reference(image, kernels, bias * len(image))


@mistake
def first_channel_only(image: Tensor, kernels: Tensor, bias: int) -> Tensor:
    """This is the first channel alone. The results of all the channels are added together."""
    return reference(image[:1], kernels[:1], bias)


@mistake
def channels_averaged(image: Tensor, kernels: Tensor, bias: int) -> Tensor:
    """You took the mean of the channels. A filter adds them."""
    return reference(image, kernels / len(image), bias)


@mistake
def flipped_kernel(image: Tensor, kernels: Tensor, bias: int) -> Tensor:
    """You flipped the kernels, as signal processing does. PyTorch uses them as they are."""
    return reference(image, kernels.flip(1, 2), bias)


def worked(image: Tensor, kernels: Tensor, bias: int) -> Iterator[str]:
    yield working.size_step(image.shape, 2)
    for cell, window in working.windows(image, 2):
        sums = (window * kernels).sum((1, 2))
        lines = [
            f"- Channel {at}: {working.products(window[at], kernels[at])}"
            for at in range(len(image))
        ]
        total = " + ".join(map(working.term, [*sums, bias]))
        yield "\n".join(
            [f"{cell}:", *lines, f"- With the bias: {total} = {working.number(sums.sum() + bias)}"]
        )

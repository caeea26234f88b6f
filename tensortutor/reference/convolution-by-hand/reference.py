from collections.abc import Iterator

import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.worksheets.authoring import mistake, working


def reference(image: Tensor, kernel: Tensor) -> Tensor:
    return F.conv2d(image[None, None], kernel[None, None])[0, 0]


@mistake
def flipped_kernel(image: Tensor, kernel: Tensor) -> Tensor:
    """You flipped the kernel, as signal processing does. PyTorch lays it on the window as it is."""
    return reference(image, kernel.flip(0, 1))


@mistake
def transposed_kernel(image: Tensor, kernel: Tensor) -> Tensor:
    """You paired the window's rows with the kernel's columns. Multiply cells in the same place."""
    return reference(image, kernel.T)


@mistake
def transposed_output(image: Tensor, kernel: Tensor) -> Tensor:
    """Your rows and columns are swapped. Moving the window right moves right in the output."""
    return reference(image, kernel).T


@mistake
def forgot_plus_one(image: Tensor, kernel: Tensor) -> Tensor:
    """Your last row and column are missing. The window can reach right up to the far edges."""
    return reference(image, kernel)[:-1, :-1]


@mistake
def applied_relu(image: Tensor, kernel: Tensor) -> Tensor:
    """Your negative sums became 0. That is ReLU, which is a separate layer."""
    return reference(image, kernel).relu()


def worked(image: Tensor, kernel: Tensor) -> Iterator[str]:
    yield working.size_step(image.shape, 3)
    yield from working.convolution_steps(image, kernel)

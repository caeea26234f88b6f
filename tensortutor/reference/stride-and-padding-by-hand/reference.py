from collections.abc import Iterator

import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.worksheets.authoring import mistake, working


def reference(image: Tensor, kernel: Tensor, stride: int | tuple[int, int], padding: int) -> Tensor:
    return F.conv2d(image[None, None], kernel[None, None], stride=stride, padding=padding)[0, 0]


@mistake
def flipped_kernel(image: Tensor, kernel: Tensor, stride: int, padding: int) -> Tensor:
    """You flipped the kernel, as signal processing does. PyTorch lays it on the window as it is."""
    return reference(image, kernel.flip(0, 1), stride, padding)


@mistake
def stride_ignored(image: Tensor, kernel: Tensor, stride: int, padding: int) -> Tensor:
    """Your window moves one cell at a time. It should move by the stride."""
    return reference(image, kernel, 1, padding)


@mistake
def stride_across_only(image: Tensor, kernel: Tensor, stride: int, padding: int) -> Tensor:
    """You used the stride across but not down. It applies in both directions."""
    return reference(image, kernel, (1, stride), padding)


@mistake
def padding_ignored(image: Tensor, kernel: Tensor, stride: int, padding: int) -> Tensor:
    """You left out the padding. The first window starts on the zeros, outside the image."""
    return reference(image, kernel, stride, 0)


@mistake
def padding_counted_once(image: Tensor, kernel: Tensor, stride: int, padding: int) -> Tensor:
    """You padded only the top and the left. The zeros go on all four sides."""
    return reference(F.pad(image, [padding, 0] * 2), kernel, stride, 0)


def worked(image: Tensor, kernel: Tensor, stride: int, padding: int) -> Iterator[str]:
    padded = F.pad(image, [padding] * 4)
    yield working.size_step(image.shape, 3, padding, stride)
    if padding:
        yield (
            f"Pad the image. The window moves over this, {stride} cells at a time:\n\n"
            f"{working.matrix(padded)}"
        )
    yield from working.convolution_steps(padded, kernel, stride)

from collections.abc import Iterator

import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.worksheets.authoring import mistake, working


def reference(image: Tensor, kernel: Tensor) -> Tensor:
    return F.conv2d(image[None, None], kernel[None, None])[0, 0]


@mistake
def flipped_kernel(image: Tensor, kernel: Tensor) -> Tensor:
    """Every sign is reversed, as if the kernel had been flipped. Lay it on the window as it is."""
    return reference(image, kernel.flip(0, 1))


@mistake
def forgot_plus_one(image: Tensor, kernel: Tensor) -> Tensor:
    """Your last row and column are missing. The window can reach right up to the far edges."""
    return reference(image, kernel)[:-1, :-1]


@mistake
def padded(image: Tensor, kernel: Tensor) -> Tensor:
    """You let the window hang over the border. With no padding it stays wholly inside the image."""
    return reference(F.pad(image, [1] * 4), kernel)


@mistake
def averaged(image: Tensor, kernel: Tensor) -> Tensor:
    """You divided by the number of cells. A convolution only adds its products."""
    return reference(image, kernel) / kernel.numel()


def worked(image: Tensor, kernel: Tensor) -> Iterator[str]:
    yield working.size_step(image.shape, 3)
    yield from working.convolution_steps(image, kernel)
    yield (
        "The output is 0 except where the window covers the edge:\n\n"
        f"{working.matrix(reference(image, kernel))}"
    )

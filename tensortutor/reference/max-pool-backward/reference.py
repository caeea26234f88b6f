from collections.abc import Callable
from itertools import product

import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None) -> Tensor:
    leaf = x.clone().requires_grad_()
    return torch.autograd.grad(F.max_pool2d(leaf, kernel, stride), leaf, grad_output)[0]


def _first(windows: Tensor) -> Tensor:
    """For windows of shape (N, C, K, K), true at the first largest value of each."""
    flat = windows.flatten(2)
    return F.one_hot(flat.argmax(2), flat.shape[2]).view(windows.shape).bool()


def _largest(windows: Tensor) -> Tensor:
    return windows == windows.amax((2, 3), keepdim=True)


def _route(
    grad_output: Tensor,
    x: Tensor,
    kernel: int,
    stride: int | None,
    share: Callable[[Tensor], Tensor] = _first,
    *,
    merge: Callable[[Tensor, Tensor], Tensor] = torch.add,
    written_stride: int | None = None,
) -> Tensor:
    """Gives each pixel its `share` of each window's gradient."""
    grad_x, read = torch.zeros_like(x), stride or kernel
    written = read if written_stride is None else written_stride
    for i, j in product(*map(range, grad_output.shape[2:])):
        window = x[..., i * read :, j * read :][..., :kernel, :kernel]
        target = grad_x[..., i * written :, j * written :][..., :kernel, :kernel]
        target.copy_(merge(target, share(window) * grad_output[..., i, j, None, None]))
    return grad_x


@mistake
def winner_overwritten(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """A pixel that wins several windows keeps only the last one's gradient. They add up: use `+=`,
    or `scatter_add`.
    """
    return _route(grad_output, x, kernel, stride, merge=lambda old, new: new.where(new != 0, old))


@mistake
def window_overwritten(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """Each window overwrites the part of the result that it shares with the one before. Add to it
    with `+=`.
    """
    return _route(grad_output, x, kernel, stride, merge=lambda old, new: new)


@mistake
def every_tie_gets_it(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """Every value that equals the maximum gets the whole gradient. Only the first in reading order
    should.
    """
    return _route(grad_output, x, kernel, stride, _largest)


@mistake
def ties_share_it(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """Equal maxima share the gradient. Max pooling gives all of it to the first in
    reading order.
    """

    def share(windows: Tensor) -> Tensor:
        return _largest(windows) / _largest(windows).sum((2, 3), keepdim=True)

    return _route(grad_output, x, kernel, stride, share)


@mistake
def last_tie_wins(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """Of equal maxima, your last one wins. It should be the first: compare with `>`, not `>=`."""
    return _route(grad_output, x, kernel, stride, lambda w: _first(w.flip(2, 3)).flip(2, 3))


@mistake
def ties_searched_downwards(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """Of equal maxima, you take the first going down the columns. Search row by row."""
    return _route(grad_output, x, kernel, stride, lambda w: _first(w.mT).mT)


@mistake
def row_and_column_swapped(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """Within a window, the winner's row and column are swapped. The row is `index // kernel`, and
    the column `index % kernel`.
    """
    return _route(grad_output, x, kernel, stride, lambda w: _first(w).mT)


@mistake
def spreads_evenly(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """The gradient is spread over the whole window, as for average pooling. Only the largest value
    gets any.
    """
    return _route(grad_output, x, kernel, stride, lambda w: torch.ones_like(w) / kernel**2)


@mistake
def whole_window_gets_it(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """Every pixel of a window gets its gradient. Only the largest value should."""
    return _route(grad_output, x, kernel, stride, torch.ones_like)


@mistake
def goes_to_the_minimum(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """The gradient goes to each window's smallest value. Check the direction of your comparison."""
    return reference(grad_output, -x, kernel, stride)


@mistake
def largest_magnitude(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """You compare absolute values. The maximum of −5 and −1 is −1."""
    return reference(grad_output, x.abs(), kernel, stride)


@mistake
def starts_from_zero(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """When a window holds no positive value, its first pixel wins. Start your search from minus
    infinity, not from 0.
    """
    return reference(grad_output, x.relu(), kernel, stride)


@mistake
def ignores_grad_output(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """Each winner gets 1. It should get its window's value of `grad_output`."""
    return reference(torch.ones_like(grad_output), x, kernel, stride)


@mistake
def scaled_by_the_input(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """The gradient is multiplied by the winning value. The maximum passes that value on unchanged,
    so its derivative is 1.
    """
    return reference(grad_output, x, kernel, stride) * x


@mistake
def window_start_left_out(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """Every gradient lands in the top-left window. `argmax` counts within a window: add the
    window's own start.
    """
    return _route(grad_output, x, kernel, stride, written_stride=0)


@mistake
def written_without_the_stride(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """You find the right winner but write its gradient as if the window started at `(i, j)`. It
    starts at `(i * stride, j * stride)`.
    """
    return _route(grad_output, x, kernel, stride, written_stride=1)


@mistake
def window_moves_by_one(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """Your windows move one pixel at a time. Output `(i, j)` came from the window at row `i *
    stride` and column `j * stride`.
    """
    return _route(grad_output, x, kernel, 1)


@mistake
def stride_defaults_to_one(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """When `stride` is `None` you use 1. It should be the kernel's size."""
    return _route(grad_output, x, kernel, stride or 1)


@mistake
def stride_defaults_to_two(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """When `stride` is `None` you use 2. It should be the kernel's size, whatever that is."""
    return _route(grad_output, x, kernel, stride or 2)


@mistake
def starts_from_a_finite_number(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """When a window's values are far enough below zero, its first pixel wins. Start your search
    from minus infinity.
    """
    return reference(grad_output, x.clamp(min=-1e9), kernel, stride)


@mistake
def starts_from_the_input(
    grad_output: Tensor, x: Tensor, kernel: int = 2, stride: int | None = None
) -> Tensor:
    """Your gradient starts as a copy of `x`. Start from `torch.zeros_like(x)`."""
    return x + reference(grad_output, x, kernel, stride)

"""Finds batch norms, written out by hand, whose tensors start the wrong way round.

Swapping two tensors of one shape only renames them, so it shows in nothing but their first values.
"""

import itertools
from collections.abc import Iterable

import torch
from torch import Tensor, nn


def is_statistic(buffer: Tensor) -> bool:
    """Anything but a vector is a constant of the student's."""
    return buffer.is_floating_point() and buffer.squeeze().ndim == 1


class _Vectors:
    """A network's vectors, split into scales and offsets by the values that they start with."""

    def __init__(self, tensors: Iterable[Tensor], in_library: set[Tensor]) -> None:
        self._all = [tensor for tensor in tensors if is_statistic(tensor)]
        self._ones = {tensor for tensor in self._all if bool((tensor == 1).all())}
        sizes = {tensor.numel() for tensor in self._ones - in_library}
        self._zeros = {t for t in self._all if t.numel() in sizes and not t.any()} - in_library
        self._library_scales = self._ones & in_library

    def offsets(self, swapped: bool) -> list[Tensor] | None:
        """Shifts, means and biases. None if there is nothing to swap."""
        if swapped and not self._zeros:
            return None
        scales = self._zeros | self._library_scales if swapped else self._ones
        return [tensor for tensor in self._all if tensor not in scales]


class HandWrittenNorms:
    """Create it before the network's values are replaced, and use it before a training pass.

    `in_library` holds the tensors that go to `F.batch_norm`.
    """

    def __init__(self, model: nn.Module, in_library: set[Tensor]) -> None:
        self._model = model
        self._count = sum(is_statistic(b) and b not in in_library for b in model.buffers()) // 2
        kinds = (model.parameters(), model.buffers()) if self._count else ()
        self._kinds = [_Vectors(tensors, in_library) for tensors in kinds]

    @torch.no_grad()
    def count_swapped(self, x: Tensor, output: Tensor) -> int:
        """`output` is the network's for `x` in eval mode, with random values in all its tensors.

        Doubling the input and every offset doubles a ReLU network's output. That cannot happen by
        chance with a scale doubled in an offset's place, so it proves which tensors are which.
        """
        if not (self._kinds and output.any()):
            return 0
        # No swap comes first: tensors that are never used would fit either role.
        for swaps in itertools.product((False, True), repeat=2):
            parameters, buffers = map(_Vectors.offsets, self._kinds, swaps)
            if parameters is None or buffers is None:
                continue
            for offset in itertools.chain(parameters, buffers):
                offset.mul_(2)
            doubled = self._model(2 * x)
            for offset in itertools.chain(parameters, buffers):
                offset.div_(2)
            if torch.allclose(doubled, 2 * output, rtol=1e-5, atol=0):
                return self._count if any(swaps) else 0
        return 0

import torch
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(bright_side: str, size: int = 3) -> Tensor:
    return _facing(bright_side, torch.linspace(1, -1, size).expand(size, size))


def _facing(side: str, for_the_left: Tensor) -> Tensor:
    return for_the_left.rot90(["left", "bottom", "right", "top"].index(side))


@mistake
def responds_to_flat_regions(bright_side: str, size: int = 3) -> Tensor:
    """Your weights do not sum to 0, so the kernel responds to plain brightness, as a blur does. The
    negative weights must balance the positive ones.
    """
    return reference(bright_side, size).clamp(min=0)


@mistake
def bright_and_dark_swapped(bright_side: str, size: int = 3) -> Tensor:
    """For at least one side, your kernel responds negatively to the wanted edge. The positive
    weights belong on the bright side: the kernel is not flipped, and row 0 is the top.
    """
    return -reference(bright_side, size)


@mistake
def wrong_orientation(bright_side: str, size: int = 3) -> Tensor:
    """For at least one side, your kernel finds the edges at right angles to the wanted ones. For
    left and right, the weights change along each row; for top and bottom, down each column.
    """
    return reference(bright_side, size).T


@mistake
def finds_lines(bright_side: str, size: int = 3) -> Tensor:
    """Your response changes sign as the edge moves through the window, as a line detector's or a
    Laplacian's does. Keep the positive weights on one side, and the negative on the other.
    """
    kernel = -torch.ones(size, size)
    kernel[:, size // 2] = size - 1
    return _facing(bright_side, kernel)


@mistake
def responds_to_both_orientations(bright_side: str, size: int = 3) -> Tensor:
    """Your kernel also responds to edges at right angles to the wanted ones. For left and right,
    every row must sum to 0; for top and bottom, every column.
    """
    kernel = reference(bright_side, size)
    return kernel + kernel.T


@mistake
def finds_no_edge(bright_side: str, size: int = 3) -> Tensor:
    """For at least one side, your kernel responds to no edge at all. Check that each of the four
    sides gets its weights.
    """
    return torch.zeros(size, size)

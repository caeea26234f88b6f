"""Sums written out in Markdown, for worked solutions."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from torch import Tensor

from tensortutor.grader.worksheets.numerals import write_number, write_shape


def number(value: float | Tensor) -> str:
    return write_number(float(value)).replace("-", "−")


def term(value: float | Tensor) -> str:
    """A number inside a sum or a product, where a bare minus sign would mislead."""
    return f"({number(value)})" if value < 0 else number(value)


def shape(sizes: Sequence[int]) -> str:
    return write_shape(tuple(sizes))


def matrix(values: Tensor) -> str:
    header = "| Row |" + "".join(f" {column + 1} |" for column in range(values.shape[1]))
    rows = [f"| **{at + 1}** | {' | '.join(map(number, row))} |" for at, row in enumerate(values)]
    return "\n".join([header, "|--:" * (values.shape[1] + 1) + "|", *rows])


def size_sum(size: int, kernel: int, padding: int = 0, stride: int = 1) -> str:
    """The output size formula, filled in and worked out."""
    spare = size - kernel + 2 * padding
    filled_in = f"⌊({size} − {kernel} + 2 × {padding}) / {stride}⌋ + 1"
    return f"{filled_in} = {spare // stride} + 1 = {spare // stride + 1}"


def size_step(sides: Sequence[int], kernel: int, padding: int = 0, stride: int = 1) -> str:
    height, width = (size_sum(side, kernel, padding, stride) for side in sides[-2:])
    return f"The height is {height}, and the width is {width}."


def parameter_sum(channels: int, filters: int, kernel: int, bias: bool = True) -> str:
    """A convolution's parameter count, filled in and worked out."""
    weights = f"{channels} × {kernel} × {kernel}"
    total = (channels * kernel * kernel + bias) * filters
    return f"{f'({weights} + 1)' if bias else weights} × {filters} = {total:,}"


def products(window: Tensor, kernel: Tensor) -> str:
    """A window times a kernel, term by term, and the total."""
    pairs = zip(window.flatten(), kernel.flatten(), strict=True)
    terms = " + ".join(f"{term(value)}×{term(weight)}" for value, weight in pairs)
    return f"{terms} = {number((window * kernel).sum())}"


def windows(image: Tensor, size: int, stride: int = 1) -> Iterator[tuple[str, Tensor]]:
    """Each square window over the last two axes, after the name of its output cell."""
    tops, lefts = (range(0, side - size + 1, stride) for side in image.shape[-2:])
    for top, left in product(tops, lefts):
        cell = f"Row {top // stride + 1}, column {left // stride + 1}"
        yield cell, image[..., top : top + size, left : left + size]


def convolution_steps(image: Tensor, kernel: Tensor, stride: int = 1) -> Iterator[str]:
    for cell, window in windows(image, kernel.shape[-1], stride):
        yield f"{cell}: {products(window, kernel)}"


def total(counts: Iterable[int]) -> str:
    terms = list(counts)
    return f"{' + '.join(f'{count:,}' for count in terms)} = {sum(terms):,}"

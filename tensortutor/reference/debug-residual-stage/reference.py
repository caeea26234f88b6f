from collections.abc import Callable

import torch
from torch import Tensor, nn

from tensortutor.grader.authoring import mistake

# From the block's input, the first ReLU's output and the second batch norm's.
Merge = Callable[[Tensor, Tensor, Tensor], Tensor]


def _skip(x: Tensor, inner: Tensor, residual: Tensor) -> Tensor:
    return (residual + x).relu()


def _short_skip(x: Tensor, inner: Tensor, residual: Tensor) -> Tensor:
    return (residual + inner).relu()


class Block(nn.Module):
    def __init__(self, channels: int, merge: Merge = _skip) -> None:
        super().__init__()
        self.merge = merge
        self.first, self.second = (
            nn.Sequential(
                nn.Conv2d(channels, channels, 3, padding=1, bias=False), nn.BatchNorm2d(channels)
            )
            for _ in range(2)
        )

    def forward(self, x: Tensor) -> Tensor:
        inner = self.first(x).relu()
        return self.merge(x, inner, self.second(inner))


class _SecondOnly(Block):
    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(self.second(x) + x)


def _stage(channels: int, depth: int, merge: Merge = _skip) -> nn.Module:
    return nn.Sequential(*(Block(channels, merge) for _ in range(depth)))


def reference(channels: int, depth: int = 2) -> nn.Module:
    return _stage(channels, depth)


@mistake
def both_bugs_remain(channels: int, depth: int = 2) -> nn.Module:
    """Both bugs are still there: the blocks share one set of weights, and the skip connection does
    not start at a block's input.
    """
    return nn.Sequential(*[Block(channels, _short_skip)] * depth)


@mistake
def one_block_repeated(channels: int, depth: int = 2) -> nn.Module:
    """The skip connection is right now. But every block is still the same object, with one set of
    weights: multiplying a list repeats its item without copying it.
    """
    return nn.Sequential(*[Block(channels)] * depth)


@mistake
def skip_starts_too_late(channels: int, depth: int = 2) -> nn.Module:
    """Each block has its own weights now. But the skip connection adds the first ReLU's output, not
    the block's input: `x` has been overwritten by then.
    """
    return _stage(channels, depth, _short_skip)


@mistake
def both_convolutions_read_the_input(channels: int, depth: int = 2) -> nn.Module:
    """The second convolution now reads the block's input, so the first has no effect. It should
    read the first ReLU's output.
    """
    return nn.Sequential(*(_SecondOnly(channels) for _ in range(depth)))


@mistake
def one_block_that_ignores_its_first_convolution(channels: int, depth: int = 2) -> nn.Module:
    """The second convolution now reads the block's input, so the first has no effect. And the
    blocks still share one set of weights.
    """
    return nn.Sequential(*[_SecondOnly(channels)] * depth)


@mistake
def no_skip_connection(channels: int, depth: int = 2) -> nn.Module:
    """The skip connection is gone. Add the block's input before the last ReLU."""
    return _stage(channels, depth, lambda x, inner, residual: residual.relu())


@mistake
def relu_before_the_sum(channels: int, depth: int = 2) -> nn.Module:
    """The last ReLU comes before the sum. It belongs after it, as in the starter."""
    return _stage(channels, depth, lambda x, inner, residual: residual.relu() + x)


@mistake
def relu_before_and_after_the_sum(channels: int, depth: int = 2) -> nn.Module:
    """A ReLU follows the second batch norm. Apply it only after the sum, as in the starter."""
    return _stage(channels, depth, lambda x, inner, residual: (residual.relu() + x).relu())


@mistake
def no_final_relu(channels: int, depth: int = 2) -> nn.Module:
    """The ReLU after the sum is missing. That was not one of the bugs."""
    return _stage(channels, depth, lambda x, inner, residual: residual + x)


@mistake
def detached_skip(channels: int, depth: int = 2) -> nn.Module:
    """The skip connection carries no gradient, which is its main purpose. Keep the input under
    another name, without `.detach()` or `.data`.
    """
    return _stage(channels, depth, lambda x, inner, residual: (residual + x.detach()).relu())


@mistake
def one_block_too_few(channels: int, depth: int = 2) -> nn.Module:
    """The stage has one block fewer than `depth`."""
    return _stage(channels, depth - 1)


@mistake
def one_block_too_many(channels: int, depth: int = 2) -> nn.Module:
    """The stage has one block more than `depth`."""
    return _stage(channels, depth + 1)


@mistake
def always_two_blocks(channels: int, depth: int = 2) -> nn.Module:
    """The stage has two blocks whatever `depth` is."""
    return _stage(channels, 2)

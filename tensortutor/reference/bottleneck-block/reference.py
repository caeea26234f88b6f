from collections.abc import Callable

from torch import Tensor, nn

from tensortutor.grader.authoring import mistake


class Block(nn.Module):
    """With no keyword given, the bottleneck block of torchvision's ResNet-50."""

    def __init__(
        self,
        in_channels: int,
        width: int,
        stride: int,
        *,
        expansion: int = 4,
        strided: int = 1,
        relus: tuple[int, ...] = (0, 1),
        bias: bool = False,
        shared_norm: bool = False,
        project: bool | None = None,
        shortcut_norm: bool = True,
        merge: Callable[[Tensor, Tensor], Tensor] = lambda main, skip: (main + skip).relu(),
    ) -> None:
        super().__init__()
        out_channels = expansion * width
        self.main, self.shortcut, self.merge = nn.Sequential(), nn.Sequential(), merge
        sizes = (in_channels, width, 1), (width, width, 3), (width, out_channels, 1)
        for index, (before, after, kernel) in enumerate(sizes):
            step = stride if index == strided else 1
            self.main.append(nn.Conv2d(before, after, kernel, step, kernel // 2, bias=bias))
            self.main.append(self.main[1] if shared_norm and index == 1 else nn.BatchNorm2d(after))
            if index in relus:
                self.main.append(nn.ReLU())
        if (stride != 1 or in_channels != out_channels) if project is None else project:
            self.shortcut.append(nn.Conv2d(in_channels, out_channels, 1, stride, bias=bias))
            if shortcut_norm:
                self.shortcut.append(nn.BatchNorm2d(out_channels))

    def forward(self, x: Tensor) -> Tensor:
        return self.merge(self.main(x), self.shortcut(x))


def reference(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    return Block(in_channels, width, stride)


@mistake
def no_expansion(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    """Your block ends with `width` channels. The last convolution widens them to `4 * width`."""
    return Block(in_channels, width, stride, expansion=1)


@mistake
def stride_on_the_first_convolution(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    """The first 1×1 convolution carries the stride, as in the original paper, and so never sees
    most pixels. Here it belongs to the 3×3 one.
    """
    return Block(in_channels, width, stride, strided=0)


@mistake
def stride_on_the_last_convolution(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    """The last 1×1 convolution carries the stride. It belongs to the 3×3 one."""
    return Block(in_channels, width, stride, strided=2)


@mistake
def no_first_relu(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    """The ReLU after the first batch norm is missing."""
    return Block(in_channels, width, stride, relus=(1,))


@mistake
def no_second_relu(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    """The ReLU after the 3×3 convolution's batch norm is missing."""
    return Block(in_channels, width, stride, relus=(0,))


@mistake
def relu_before_and_after_the_sum(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    """A ReLU follows the third batch norm, so the main path can only add to the input, never lower
    it. Apply it only after the sum.
    """
    return Block(in_channels, width, stride, relus=(0, 1, 2))


@mistake
def relu_before_the_sum(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    """The last ReLU comes before the shortcut is added. It belongs after the sum."""
    return Block(in_channels, width, stride, merge=lambda main, skip: main.relu() + skip)


@mistake
def no_final_relu(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    """The ReLU after the sum is missing."""
    return Block(in_channels, width, stride, merge=lambda main, skip: main + skip)


@mistake
def no_skip_connection(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    """The shortcut is never added, so this is a plain stack of layers."""
    return Block(in_channels, width, stride, merge=lambda main, skip: main.relu())


@mistake
def convolutions_with_bias(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    """Your convolutions have a bias, which the batch norm would subtract again. Pass
    `bias=False`.
    """
    return Block(in_channels, width, stride, bias=True)


@mistake
def shortcut_without_norm(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    """The shortcut's convolution has no batch norm after it."""
    return Block(in_channels, width, stride, shortcut_norm=False)


@mistake
def always_projects(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    """The shortcut has a convolution even when the shape stays the same. Then it should be the
    identity.
    """
    return Block(in_channels, width, stride, project=True)


@mistake
def compares_with_the_width(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    """You choose the shortcut by comparing `in_channels` with `width`. The block's output has `4 *
    width` channels.
    """
    return Block(in_channels, width, stride, project=stride != 1 or in_channels != width)


@mistake
def one_norm_for_two(in_channels: int, width: int, stride: int = 1) -> nn.Module:
    """One batch norm serves the first two convolutions. Each needs its own statistics and
    parameters.
    """
    return Block(in_channels, width, stride, shared_norm=True)

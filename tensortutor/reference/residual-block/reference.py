from collections.abc import Callable

from torch import Tensor, nn

from tensortutor.grader.authoring import mistake

_MERGES: dict[str, Callable[[Tensor, Callable[[], Tensor]], Tensor]] = {
    "right": lambda main, shortcut: (main + shortcut()).relu(),
    "main only": lambda main, shortcut: main.relu(),
    "no relu": lambda main, shortcut: main + shortcut(),
    "relu first": lambda main, shortcut: main.relu() + shortcut(),
    "relu twice": lambda main, shortcut: (main.relu() + shortcut()).relu(),
}


class Block(nn.Module):
    """With no keyword given, the basic block of He et al. (2015)."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        stride: int = 1,
        *,
        merge: str = "right",
        inner_relu: bool = True,
        bias: bool = False,
        late_stride: bool = False,
        shared_norm: bool = False,
        project: bool | None = None,
        shortcut_kernel: int = 1,
        shortcut_bias: bool = False,
        shortcut_norm: bool = True,
    ) -> None:
        super().__init__()
        first, second = (1, stride) if late_stride else (stride, 1)
        norm = nn.BatchNorm2d(out_channels)
        self.merge = _MERGES[merge]
        self.main = nn.Sequential(
            nn.Conv2d(in_channels, out_channels, 3, first, 1, bias=bias),
            norm,
            nn.ReLU() if inner_relu else nn.Identity(),
            nn.Conv2d(out_channels, out_channels, 3, second, 1, bias=bias),
            norm if shared_norm else nn.BatchNorm2d(out_channels),
        )
        self.shortcut = nn.Sequential()
        if (stride != 1 or in_channels != out_channels) if project is None else project:
            size, padding = shortcut_kernel, shortcut_kernel // 2
            self.shortcut.append(
                nn.Conv2d(in_channels, out_channels, size, stride, padding, bias=shortcut_bias)
            )
            if shortcut_norm:
                self.shortcut.append(nn.BatchNorm2d(out_channels))

    def forward(self, x: Tensor) -> Tensor:
        return self.merge(self.main(x), lambda: self.shortcut(x))


def reference(in_channels: int, out_channels: int, stride: int = 1) -> nn.Module:
    return Block(in_channels, out_channels, stride)


@mistake
def no_skip_connection(in_channels: int, out_channels: int, stride: int = 1) -> nn.Module:
    """The shortcut is never added, so this is a plain stack of layers."""
    return Block(in_channels, out_channels, stride, merge="main only")


@mistake
def no_shortcut_at_all(in_channels: int, out_channels: int, stride: int = 1) -> nn.Module:
    """The block has no shortcut, so it is a plain stack of layers."""
    return Block(in_channels, out_channels, stride, merge="main only", project=False)


@mistake
def no_final_relu(in_channels: int, out_channels: int, stride: int = 1) -> nn.Module:
    """The ReLU after the sum is missing."""
    return Block(in_channels, out_channels, stride, merge="no relu")


@mistake
def relu_before_the_sum(in_channels: int, out_channels: int, stride: int = 1) -> nn.Module:
    """The last ReLU comes before the shortcut is added. It belongs after the sum."""
    return Block(in_channels, out_channels, stride, merge="relu first")


@mistake
def relu_before_and_after_the_sum(
    in_channels: int, out_channels: int, stride: int = 1
) -> nn.Module:
    """A ReLU follows the second batch norm, so the main path can only add to the input, never
    lower it. Apply it only after the sum.
    """
    return Block(in_channels, out_channels, stride, merge="relu twice")


@mistake
def no_inner_relu(in_channels: int, out_channels: int, stride: int = 1) -> nn.Module:
    """There is no ReLU between the two convolutions, so together they are one linear map."""
    return Block(in_channels, out_channels, stride, inner_relu=False)


@mistake
def convolutions_with_bias(in_channels: int, out_channels: int, stride: int = 1) -> nn.Module:
    """Your convolutions have a bias, which the batch norm would subtract again. Pass
    `bias=False`.
    """
    return Block(in_channels, out_channels, stride, bias=True, shortcut_bias=True)


@mistake
def shortcut_with_bias(in_channels: int, out_channels: int, stride: int = 1) -> nn.Module:
    """The shortcut's convolution has a bias. It needs `bias=False` too."""
    return Block(in_channels, out_channels, stride, shortcut_bias=True)


@mistake
def shortcut_without_norm(in_channels: int, out_channels: int, stride: int = 1) -> nn.Module:
    """The shortcut's convolution has no batch norm after it."""
    return Block(in_channels, out_channels, stride, shortcut_norm=False)


@mistake
def three_by_three_shortcut(in_channels: int, out_channels: int, stride: int = 1) -> nn.Module:
    """The shortcut's convolution is 3×3. It only has to match the shape, so it is 1×1."""
    return Block(in_channels, out_channels, stride, shortcut_kernel=3)


@mistake
def always_projects(in_channels: int, out_channels: int, stride: int = 1) -> nn.Module:
    """The shortcut has a convolution even when the shape stays the same. Then it should be the
    identity.
    """
    return Block(in_channels, out_channels, stride, project=True)


@mistake
def stride_on_the_second_convolution(
    in_channels: int, out_channels: int, stride: int = 1
) -> nn.Module:
    """The second convolution carries the stride. It belongs to the first."""
    return Block(in_channels, out_channels, stride, late_stride=True)


@mistake
def one_norm_for_both(in_channels: int, out_channels: int, stride: int = 1) -> nn.Module:
    """One batch norm serves both convolutions. Each needs its own statistics and parameters."""
    return Block(in_channels, out_channels, stride, shared_norm=True)

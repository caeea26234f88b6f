from typing import Any

from torch import nn

from tensortutor.grader.authoring import mistake


def reference(in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    return _block(in_channels, out_channels, kernel, stride)


def _block(
    in_channels: int,
    out_channels: int,
    kernel: int,
    stride: int,
    *,
    depthwise: dict[str, Any] | None = None,
    pointwise: dict[str, Any] | None = None,
    without: tuple[str, ...] = (),
) -> nn.Module:
    first: dict[str, Any] = {
        "stride": stride,
        "padding": kernel // 2,
        "groups": in_channels,
        "bias": False,
    }
    second: dict[str, Any] = {"kernel_size": 1, "bias": False}
    layers = {
        "depthwise": nn.Conv2d(in_channels, in_channels, kernel, **first | (depthwise or {})),
        "inner norm": nn.BatchNorm2d(in_channels),
        "inner relu": nn.ReLU(),
        "pointwise": nn.Conv2d(in_channels, out_channels, **second | (pointwise or {})),
        "last norm": nn.BatchNorm2d(out_channels),
        "last relu": nn.ReLU(),
    }
    return nn.Sequential(*(layer for name, layer in layers.items() if name not in without))


@mistake
def no_groups(in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    """Your first convolution is a plain one, whose filters read every channel. Make it depthwise
    with `groups=in_channels`.
    """
    return _block(in_channels, out_channels, kernel, stride, depthwise={"groups": 1})


@mistake
def grouped_pointwise(
    in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1
) -> nn.Module:
    """The 1×1 convolution has groups too, so channels never mix. Its filters must read
    all of them.
    """
    return _block(in_channels, out_channels, kernel, stride, pointwise={"groups": in_channels})


@mistake
def convolutions_with_bias(
    in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1
) -> nn.Module:
    """Your convolutions have a bias, which the batch norm would subtract again. Pass
    `bias=False`.
    """
    biased = {"bias": True}
    return _block(in_channels, out_channels, kernel, stride, depthwise=biased, pointwise=biased)


@mistake
def no_padding(in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    """The depthwise convolution has no padding, so it shrinks the image. It needs `kernel // 2`."""
    return _block(in_channels, out_channels, kernel, stride, depthwise={"padding": 0})


@mistake
def padding_fixed_at_one(
    in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1
) -> nn.Module:
    """The padding is 1 whatever the kernel. It should be `kernel // 2`."""
    return _block(in_channels, out_channels, kernel, stride, depthwise={"padding": 1})


@mistake
def kernel_fixed_at_three(
    in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1
) -> nn.Module:
    """The depthwise kernel is 3×3 whatever `kernel` is."""
    return _block(in_channels, out_channels, 3, stride)


@mistake
def padded_pointwise(
    in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1
) -> nn.Module:
    """The 1×1 convolution has padding, so it enlarges the image. It needs none."""
    return _block(in_channels, out_channels, kernel, stride, pointwise={"padding": kernel // 2})


@mistake
def ignores_stride(
    in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1
) -> nn.Module:
    """`stride` has no effect. Give it to the depthwise convolution."""
    return _block(in_channels, out_channels, kernel, 1)


@mistake
def stride_on_the_pointwise(
    in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1
) -> nn.Module:
    """The 1×1 convolution carries the stride. It belongs to the depthwise one."""
    return _block(in_channels, out_channels, kernel, 1, pointwise={"stride": stride})


@mistake
def stride_on_both(
    in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1
) -> nn.Module:
    """Both convolutions carry the stride. Only the depthwise one should."""
    return _block(in_channels, out_channels, kernel, stride, pointwise={"stride": stride})


@mistake
def no_inner_relu(
    in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1
) -> nn.Module:
    """There is no ReLU between the two convolutions."""
    return _block(in_channels, out_channels, kernel, stride, without=("inner relu",))


@mistake
def no_final_relu(
    in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1
) -> nn.Module:
    """The ReLU after the second batch norm is missing."""
    return _block(in_channels, out_channels, kernel, stride, without=("last relu",))


@mistake
def nothing_between_the_convolutions(
    in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1
) -> nn.Module:
    """The depthwise convolution feeds the pointwise one directly. It needs its own batch norm and
    ReLU.
    """
    return _block(in_channels, out_channels, kernel, stride, without=("inner norm", "inner relu"))


@mistake
def no_batch_norm(
    in_channels: int, out_channels: int, kernel: int = 3, stride: int = 1
) -> nn.Module:
    """The block has no batch norm. Each convolution needs its own."""
    return _block(in_channels, out_channels, kernel, stride, without=("inner norm", "last norm"))

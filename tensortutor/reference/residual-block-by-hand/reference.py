from collections.abc import Iterator

from torch import nn

from tensortutor.grader.worksheets.authoring import (
    Answers,
    Sizes,
    count_parameters,
    mistake,
    trace,
    working,
)


def convolution(channels: int, filters: int, size: int, bias: bool = False) -> int:
    return count_parameters(nn.Conv2d(channels, filters, size, bias=bias))


def table(
    channels: int,
    filters: int,
    bias: bool = False,
    norm: int | None = None,
    projects: tuple[bool, bool] = (True, False),
    size: int = 1,
    shortcut_norm: bool = True,
) -> Answers:
    if norm is None:
        norm = count_parameters(nn.BatchNorm2d(filters))
    blocks = []
    for inputs, projected in zip((channels, filters), projects, strict=True):
        shortcut = convolution(inputs, filters, size, bias) + norm * shortcut_norm
        parts = [
            convolution(inputs, filters, 3, bias),
            norm,
            convolution(filters, filters, 3, bias),
            norm,
            shortcut * projected,
        ]
        blocks.append([*parts, sum(parts)])
    return {"parameters": list(zip(*blocks, strict=True))}


def reference(input_shape: Sizes, output_channels: int, stride: int) -> Answers:
    [(output, _)] = trace([nn.Conv2d(input_shape[0], output_channels, 3, stride, 1)], input_shape)
    return {"output": output} | table(input_shape[0], output_channels)


@mistake
def counted_biases(input_shape: Sizes, output_channels: int, stride: int) -> Answers:
    """You gave the convolutions biases. They have none, because BN would cancel them."""
    return table(input_shape[0], output_channels, bias=True)


@mistake
def counted_running_statistics(input_shape: Sizes, output_channels: int, stride: int) -> Answers:
    """You counted BN's running mean and variance. They are measured, not learned."""
    return table(input_shape[0], output_channels, norm=4 * output_channels)


@mistake
def one_parameter_for_each_channel(
    input_shape: Sizes, output_channels: int, stride: int
) -> Answers:
    """BN learns two numbers for each channel: a scale and a shift."""
    return table(input_shape[0], output_channels, norm=output_channels)


@mistake
def no_projection(input_shape: Sizes, output_channels: int, stride: int) -> Answers:
    """Block A changes the shape, so its input cannot be added to its output as it is."""
    return table(input_shape[0], output_channels, projects=(False, False))


@mistake
def needless_projection(input_shape: Sizes, output_channels: int, stride: int) -> Answers:
    """Block B keeps the shape, so its shortcut is the identity, which has no parameters."""
    return table(input_shape[0], output_channels, projects=(True, True))


@mistake
def shortcut_without_norm(input_shape: Sizes, output_channels: int, stride: int) -> Answers:
    """The shortcut's convolution is followed by a BN of its own."""
    return table(input_shape[0], output_channels, shortcut_norm=False)


@mistake
def wide_shortcut(input_shape: Sizes, output_channels: int, stride: int) -> Answers:
    """The shortcut's convolution is 1×1, not 3×3."""
    return table(input_shape[0], output_channels, size=3)


@mistake
def stride_twice(input_shape: Sizes, output_channels: int, stride: int) -> Answers:
    """You shrank the maps twice. Only the first convolution carries the stride."""
    once = reference(input_shape, output_channels, stride)["output"]
    return {"output": reference(once, output_channels, stride)["output"]}


def worked(input_shape: Sizes, output_channels: int, stride: int) -> Iterator[str]:
    channels, filters = input_shape[0], output_channels
    output, rows = reference(input_shape, filters, stride).values()
    first, second = zip(*rows[:-1], strict=True)
    yield (
        f"{working.size_step(input_shape, 3, 1, stride)} The second convolution keeps that size, "
        f"so block A gives {working.shape(output)}."
    )
    yield f"A's first convolution: {working.parameter_sum(channels, filters, 3, bias=False)}."
    yield (
        "A's second convolution, and both of B's: "
        f"{working.parameter_sum(filters, filters, 3, bias=False)}."
    )
    yield f"Every BN: 2 × {filters} = {2 * filters}."
    yield (
        "A changes the shape, so its shortcut is a 1×1 convolution and BN: "
        f"{channels} × {filters} + {2 * filters} = {first[-1]:,}. B's is the identity."
    )
    yield f"Block A in all: {working.total(first)}."
    yield f"Block B in all: {working.total(second)}."

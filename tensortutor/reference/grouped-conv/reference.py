import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    return F.conv2d(x, weight, bias, stride, padding, groups=groups)


def _dealt(tensor: Tensor, axis: int, hands: int) -> Tensor:
    """Reordered as if dealt out in turn, and then gathered hand by hand."""
    return (
        torch.unflatten(tensor, axis, (-1, hands)).transpose(axis, axis + 1).flatten(axis, axis + 1)
    )


def _biased(output: Tensor, bias: Tensor | None) -> Tensor:
    return output if bias is None else output + bias.view(-1, 1, 1)


@mistake
def first_channels_for_all(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """Every group reads the first group's channels. Group `g` starts at channel `g * (C //
    groups)`.
    """
    return reference(x[:, : weight.shape[1]], weight, bias, stride, padding)


@mistake
def first_filters_for_all(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """Every group uses the first group's filters. Group `g` starts at filter `g * (F //
    groups)`.
    """
    first = weight.chunk(groups)[0]
    return reference(x, first.repeat(groups, 1, 1, 1), bias, stride, padding, groups)


@mistake
def channels_start_at_the_group_number(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """Group `g` starts reading at channel `g`. It should start at `g * (C // groups)`."""
    read = torch.cat([x[:, group : group + weight.shape[1]] for group in range(groups)], 1)
    return reference(read, weight, bias, stride, padding, groups)


@mistake
def channels_interleaved(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """Your groups take every `groups`-th channel. A group's channels are neighbours: split the axis
    as `(groups, C // groups)`.
    """
    return reference(_dealt(x, 1, groups), weight, bias, stride, padding, groups)


@mistake
def filters_interleaved(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """Filter `f` goes to group `f % groups`. A group's filters are neighbours, so it belongs to `f
    // (F // groups)`.
    """
    output = reference(x, _dealt(weight, 0, groups), None, stride, padding, groups)
    return _biased(_dealt(output, 1, len(weight) // groups), bias)


@mistake
def outputs_interleaved(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """The groups' outputs are interleaved. All of the first group's channels come first."""
    output = reference(x, weight, None, stride, padding, groups)
    return _biased(_dealt(output, 1, len(weight) // groups), bias)


@mistake
def sums_over_the_groups(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """Each filter is applied to every group's channels, and the results are added. A filter reads
    its own group only.
    """
    return reference(x, weight.repeat(1, groups, 1, 1), bias, stride, padding)


@mistake
def adds_the_outputs(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """The groups' outputs are added together. Join them along the channel axis."""
    return torch.stack(reference(x, weight, bias, stride, padding, groups).chunk(groups, 1)).sum(0)


@mistake
def joined_along_the_batch(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """The groups' outputs are joined along the batch axis. `torch.cat` needs `dim=1`."""
    return torch.cat(reference(x, weight, bias, stride, padding, groups).chunk(groups, 1))


@mistake
def last_group_only(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """Only the last group's output is returned. Keep each group's, and join them."""
    return reference(x, weight, bias, stride, padding, groups).chunk(groups, 1)[-1]


@mistake
def first_group_only(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """Only the first group's output is returned. Is the `return` inside your loop?"""
    return reference(x, weight, bias, stride, padding, groups).chunk(groups, 1)[0]


@mistake
def first_biases_for_all(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """Every group adds the first group's biases. Filter `f` needs `bias[f]`, counted over all the
    groups.
    """
    first = None if bias is None else bias.chunk(groups)[0].repeat(groups)
    return reference(x, weight, first, stride, padding, groups)


@mistake
def bias_for_each_group(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """The bias is added once for each group. Add it once, after all of them."""
    return reference(x, weight, None if bias is None else bias * groups, stride, padding, groups)


@mistake
def no_bias(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """The bias is never added. Each filter adds its own to all of its outputs."""
    return reference(x, weight, None, stride, padding, groups)


@mistake
def last_channel_only(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """Only the last channel of each group counts: each one overwrites the one before. Use `+=`."""
    count = weight.shape[1]
    return reference(x[:, count - 1 :: count], weight[:, -1:], bias, stride, padding, groups)


@mistake
def ignores_padding(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """`padding` has no effect. Surround the input with zeros before you take any window."""
    return reference(x, weight, bias, stride, 0, groups)


@mistake
def ignores_stride(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """`stride` has no effect. The window should move `stride` pixels at a time."""
    return reference(x, weight, bias, 1, padding, groups)


@mistake
def window_moves_by_one(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """The output has the right size, but the window moves one pixel at a time. Output `(i, j)`
    starts at row `i * stride` and column `j * stride`.
    """
    rows, columns = reference(x, weight, bias, stride, padding, groups).shape[2:]
    return reference(x, weight, bias, 1, padding, groups)[..., :rows, :columns]


@mistake
def flipped_kernel(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """You flip the kernel. A convolutional layer uses it as it stands."""
    return reference(x, weight.flip(2, 3), bias, stride, padding, groups)


@mistake
def last_product_only(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
) -> Tensor:
    """Each product overwrites the one before, so only the last counts. Add them up with `+=`."""
    last = weight.new_zeros(weight.shape)
    last[:, -1, -1, -1] = weight[:, -1, -1, -1]
    return reference(x, last, bias, stride, padding, groups)

import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import (
    mistake,
)


def reference(
    x: Tensor, h: Tensor, weight_ih: Tensor, weight_hh: Tensor, bias_ih: Tensor, bias_hh: Tensor
) -> Tensor:
    return torch.rnn_tanh_cell(x, h, weight_ih, weight_hh, bias_ih, bias_hh)


def _parts(x: Tensor, h: Tensor, *weights: Tensor) -> tuple[Tensor, Tensor]:
    """The input's contribution, and the state's."""
    return F.linear(x, *weights[0::2]), F.linear(h, *weights[1::2])


@mistake
def no_activation(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """There is no `tanh`, so the state could grow without limit."""
    return torch.add(*_parts(x, h, *weights))


@mistake
def relu(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """You use ReLU, which is `nn.RNNCell`'s other option. This cell uses `tanh`."""
    return torch.rnn_relu_cell(x, h, *weights)


@mistake
def sigmoid(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """You use a sigmoid. This cell uses `tanh`, so that the state can be negative."""
    return torch.add(*_parts(x, h, *weights)).sigmoid()


@mistake
def tanh_of_each_part(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """You apply `tanh` to each part and then add. Add first, and apply it once."""
    return torch.stack(_parts(x, h, *weights)).tanh().sum(0)


@mistake
def recurrent_weight_not_transposed(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """`weight_hh` is not transposed. It is square, so no error shows it, but it too has a row for
    each output.
    """
    return reference(x, h, weights[0], weights[1].T, *weights[2:])


@mistake
def ignores_the_state(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """The old state plays no part, so the network has no memory."""
    return reference(x, torch.zeros_like(h), *weights)


@mistake
def no_recurrent_bias(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """`bias_hh` is never added. PyTorch's cell has two biases, and adds both."""
    return torch.rnn_tanh_cell(x, h, *weights[:3])


@mistake
def no_biases(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """Neither bias is added."""
    return torch.rnn_tanh_cell(x, h, *weights[:2])


@mistake
def detached_state(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """Each step is right, but no gradient flows back through `h`, so earlier steps could not learn.
    Use `h` without detaching it.
    """
    return reference(x, h.detach(), *weights)


@mistake
def state_outside_the_tanh(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """`tanh` covers only the input's part. Its brackets go round the whole sum."""
    from_input, from_state = _parts(x, h, *weights)
    return from_input.tanh() + from_state


@mistake
def input_weight_not_transposed(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """`weight_ih` is not transposed. It has a row for each output."""
    return reference(x, h, weights[0].T, *weights[1:])


@mistake
def nothing_transposed(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """Neither weight is transposed. Both have a row for each output."""
    return reference(x, h, weights[0].T, weights[1].T, *weights[2:])


@mistake
def tangent(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """You use `tan`. This cell uses the hyperbolic tangent, `tanh`."""
    return torch.add(*_parts(x, h, *weights)).tan()

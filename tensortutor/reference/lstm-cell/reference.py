from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import (
    mistake,
)

State = tuple[Tensor, Tensor]
Activation = Callable[[Tensor], Tensor]


def reference(
    x: Tensor, state: State, weight_ih: Tensor, weight_hh: Tensor, bias_ih: Tensor, bias_hh: Tensor
) -> State:
    return torch.lstm_cell(x, state, weight_ih, weight_hh, bias_ih, bias_hh)


def _by_hand(
    x: Tensor,
    state: State,
    *weights: Tensor,
    order: str = "ifgo",
    candidate: Activation = torch.tanh,
    forget: Activation = torch.sigmoid,
    output: Activation = torch.sigmoid,
    shown: Callable[[Tensor, Tensor], Tensor] = lambda old, new: new.tanh(),
) -> State:
    """With no keyword given, the same as the reference."""
    h, c = state
    total = F.linear(x, *weights[0::2]) + F.linear(h, *weights[1::2])
    block = dict(zip(order, total.chunk(4, dim=1), strict=True))
    new = forget(block["f"]) * c + block["i"].sigmoid() * candidate(block["g"])
    return output(block["o"]) * shown(c, new), new


@mistake
def candidate_last(x: Tensor, state: State, *weights: Tensor) -> State:
    """You read the blocks as input, forget, output, candidate, as many courses do. PyTorch's order
    has the candidate third and the output gate last.
    """
    return _by_hand(x, state, *weights, order="ifog")


@mistake
def forget_gate_first(x: Tensor, state: State, *weights: Tensor) -> State:
    """You take the first block for the forget gate. PyTorch's order is input, forget, candidate,
    output.
    """
    return _by_hand(x, state, *weights, order="figo")


@mistake
def forget_first_and_candidate_last(x: Tensor, state: State, *weights: Tensor) -> State:
    """You read the blocks as forget, input, output, candidate. PyTorch's order is input, forget,
    candidate, output.
    """
    return _by_hand(x, state, *weights, order="fiog")


@mistake
def sigmoid_candidate(x: Tensor, state: State, *weights: Tensor) -> State:
    """The candidate goes through a sigmoid, so the cell could only ever add. It needs `tanh`."""
    return _by_hand(x, state, *weights, candidate=torch.sigmoid)


@mistake
def forget_gate_reversed(x: Tensor, state: State, *weights: Tensor) -> State:
    """You multiply the old cell state by `1 - f`. Despite its name, the forget gate is the share
    that is kept.
    """
    return _by_hand(x, state, *weights, forget=lambda f: 1 - f.sigmoid())


@mistake
def never_forgets(x: Tensor, state: State, *weights: Tensor) -> State:
    """The old cell state is kept in full. Multiply it by the forget gate."""
    return _by_hand(x, state, *weights, forget=torch.ones_like)


@mistake
def shows_the_old_cell(x: Tensor, state: State, *weights: Tensor) -> State:
    """The new `h` is made from the old cell state. It comes from the new one."""
    return _by_hand(x, state, *weights, shown=lambda old, new: old.tanh())


@mistake
def no_output_tanh(x: Tensor, state: State, *weights: Tensor) -> State:
    """The new `h` is the output gate times the cell state itself. Pass the cell state through
    `tanh` first.
    """
    return _by_hand(x, state, *weights, shown=lambda old, new: new)


@mistake
def squashed_cell(x: Tensor, state: State, *weights: Tensor) -> State:
    """The cell state that you return has been through `tanh`. That is only for making `h`."""
    h, c = reference(x, state, *weights)
    return h, c.tanh()


@mistake
def returns_c_first(x: Tensor, state: State, *weights: Tensor) -> State:
    """You return `(c, h)`. The hidden state comes first."""
    return reference(x, state, *weights)[::-1]


@mistake
def no_recurrent_bias(x: Tensor, state: State, *weights: Tensor) -> State:
    """`bias_hh` is never added. PyTorch's cell has two biases, and adds both."""
    return _by_hand(x, state, *weights[:3])


@mistake
def detached_state(x: Tensor, state: State, *weights: Tensor) -> State:
    """Each step is right, but no gradient flows back through the state, so earlier steps could not
    learn. Use `h` and `c` without detaching them.
    """
    return reference(x, (state[0].detach(), state[1].detach()), *weights)


@mistake
def reads_c_first(x: Tensor, state: State, *weights: Tensor) -> State:
    """You take `state` for `(c, h)`. The hidden state comes first."""
    return reference(x, state[::-1], *weights)


@mistake
def returns_the_old_cell(x: Tensor, state: State, *weights: Tensor) -> State:
    """You return the old cell state. Return the new one, from which you made `h`."""
    return reference(x, state, *weights)[0], state[1]


@mistake
def raw_candidate(x: Tensor, state: State, *weights: Tensor) -> State:
    """The candidate has no activation. It needs `tanh`."""
    return _by_hand(x, state, *weights, candidate=torch.clone)


@mistake
def candidate_activated_twice(x: Tensor, state: State, *weights: Tensor) -> State:
    """The candidate goes through a sigmoid as well as `tanh`. Only the gates get the sigmoid."""
    return _by_hand(x, state, *weights, candidate=lambda g: g.sigmoid().tanh())


@mistake
def raw_output_gate(x: Tensor, state: State, *weights: Tensor) -> State:
    """The output gate has no activation. It needs a sigmoid."""
    return _by_hand(x, state, *weights, output=torch.clone)


@mistake
def sigmoid_of_the_cell(x: Tensor, state: State, *weights: Tensor) -> State:
    """The new `h` is made from a sigmoid of the cell state. It needs `tanh`."""
    return _by_hand(x, state, *weights, shown=lambda old, new: new.sigmoid())

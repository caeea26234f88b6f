from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import (
    mistake,
)


def reference(
    x: Tensor, h: Tensor, weight_ih: Tensor, weight_hh: Tensor, bias_ih: Tensor, bias_hh: Tensor
) -> Tensor:
    return torch.gru_cell(x, h, weight_ih, weight_hh, bias_ih, bias_hh)


def _by_hand(
    x: Tensor,
    h: Tensor,
    *weights: Tensor,
    reset: str = "after the product",
    gates_swapped: bool = False,
    candidate: Callable[[Tensor], Tensor] = torch.tanh,
    mix: Callable[[Tensor, Tensor, Tensor], Tensor] = lambda z, n, h: (1 - z) * n + z * h,
) -> Tensor:
    """With no keyword given, the same as the reference."""
    x_r, x_z, x_n = F.linear(x, *weights[0::2]).chunk(3, dim=1)
    h_r, h_z, h_n = F.linear(h, *weights[1::2]).chunk(3, dim=1)
    r, z = (x_r + h_r).sigmoid(), (x_z + h_z).sigmoid()
    if gates_swapped:
        r, z = z, r
    weight_n, bias_n = weights[1].chunk(3)[2], weights[3].chunk(3)[2]
    inner = {
        "after the product": x_n + r * h_n,
        "before the product": x_n + F.linear(r * h, weight_n, bias_n),
        "before the bias": x_n + r * F.linear(h, weight_n) + bias_n,
        "on both parts": r * (x_n + h_n),
        "on the input": r * x_n + h_n,
        "on the state itself": x_n + r * h,
        "nowhere": x_n + h_n,
    }
    return mix(z, candidate(inner[reset]), h)


@mistake
def reset_before_the_product(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """You apply the reset gate to `h` before the matrix product, as the original paper does.
    PyTorch applies it to the product, bias included.
    """
    return _by_hand(x, h, *weights, reset="before the product")


@mistake
def bias_outside_the_reset(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """The candidate's share of `bias_hh` escapes the reset gate. Add it to the product first, and
    multiply the sum by `r`.
    """
    return _by_hand(x, h, *weights, reset="before the bias")


@mistake
def resets_the_input_too(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """The reset gate multiplies the input's part of the candidate too. It belongs on the state's
    part alone.
    """
    return _by_hand(x, h, *weights, reset="on both parts")


@mistake
def reset_unused(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """The reset gate has no effect. It multiplies the state's part of the candidate."""
    return _by_hand(x, h, *weights, reset="nowhere")


@mistake
def update_gate_reversed(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """You weight the candidate by `z`, as some texts do. In PyTorch, `z` is the share of the old
    state that is kept.
    """
    return _by_hand(x, h, *weights, mix=lambda z, n, h: z * n + (1 - z) * h)


@mistake
def returns_the_candidate(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """You return the candidate. Mix it with the old state, by the update gate."""
    return _by_hand(x, h, *weights, mix=lambda z, n, h: n)


@mistake
def gates_swapped(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """You take the first block for the update gate. PyTorch's order is reset, update, candidate."""
    return _by_hand(x, h, *weights, gates_swapped=True)


@mistake
def sigmoid_candidate(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """The candidate goes through a sigmoid. It needs `tanh`, so that the state can be negative."""
    return _by_hand(x, h, *weights, candidate=torch.sigmoid)


@mistake
def no_recurrent_bias(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """`bias_hh` is never added. PyTorch's cell has two biases, and adds both."""
    return torch.gru_cell(x, h, *weights[:3])


@mistake
def detached_state(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """Each step is right, but no gradient flows back through `h`, so earlier steps could not learn.
    Use `h` without detaching it.
    """
    return reference(x, h.detach(), *weights)


@mistake
def resets_the_input(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """The reset gate multiplies the input's part of the candidate. It belongs on the state's."""
    return _by_hand(x, h, *weights, reset="on the input")


@mistake
def resets_the_bare_state(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """The candidate uses `r * h`. It needs `r * h_n`, the third block of the state's product."""
    return _by_hand(x, h, *weights, reset="on the state itself")


@mistake
def keeps_the_product(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """The update gate keeps `h_n`, the third block of the state's product. It should keep `h`
    itself.
    """
    h_n = F.linear(h, *weights[1::2]).chunk(3, dim=1)[2]
    return _by_hand(x, h, *weights, mix=lambda z, n, _: (1 - z) * n + z * h_n)


@mistake
def raw_candidate(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """The candidate has no activation. It needs `tanh`."""
    return _by_hand(x, h, *weights, candidate=torch.clone)


@mistake
def whole_candidate(x: Tensor, h: Tensor, *weights: Tensor) -> Tensor:
    """The candidate is added in full. Weight it by `1 - z`."""
    return _by_hand(x, h, *weights, mix=lambda z, n, h: n + z * h)

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    mistake,
)

Batches = list[tuple[Tensor, Tensor]]
Loss = Callable[[Tensor, Tensor], Tensor]


def reference(
    model: nn.Module, optimizer: torch.optim.Optimizer, loss_fn: Loss, micro_batches: Batches
) -> float:
    return _step(model, optimizer, loss_fn, micro_batches)


def _step(
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    loss_fn: Loss,
    micro_batches: Batches,
    *,
    clear: str = "first",
    step: str = "last",
    scaled: bool = True,
) -> float:
    """A mistake moves `zero_grad` or `step` to another place, or leaves the scaling out."""

    def reach(place: str) -> None:
        if step == place:
            optimizer.step()
        if clear == place:
            optimizer.zero_grad()

    reach("first")
    losses = []
    for x, y in micro_batches:
        reach("before each")
        loss = loss_fn(model(x), y)
        (loss / len(micro_batches) if scaled else loss).backward()
        losses.append(loss.item())
        reach("after each")
    reach("last")
    return sum(losses) / len(losses)


@mistake
def not_scaled(*args: Any) -> float:
    """The gradients are added up without being averaged, so the step is K times too long. Divide
    each loss by the number of micro-batches before `backward()`.
    """
    return _step(*args, scaled=False)


@mistake
def never_averaged(*args: Any) -> float:
    """Both the gradient and the returned loss are sums over the micro-batches. Divide each loss by
    their number.
    """
    return _step(*args, scaled=False) * len(args[-1])


@mistake
def returns_the_sum(*args: Any) -> float:
    """The step is right, but you return the sum of the losses. Return their mean."""
    return _step(*args) * len(args[-1])


@mistake
def averaged_twice(*args: Any) -> float:
    """The step is right, but the returned loss is divided by the number of micro-batches twice."""
    return _step(*args) / len(args[-1])


@mistake
def never_clears(*args: Any) -> float:
    """Gradients from earlier go into the step. Call `zero_grad()` once, before the loop."""
    return _step(*args, clear="never")


@mistake
def clears_only_afterwards(*args: Any) -> float:
    """You clear the gradients after the step, so any that were there on entry go into it. Clear
    them before the loop.
    """
    return _step(*args, clear="last")


@mistake
def clears_in_the_loop(*args: Any) -> float:
    """`zero_grad()` is inside the loop, so only the last micro-batch counts. Call it once, before
    the loop.
    """
    return _step(*args, clear="before each")


@mistake
def steps_in_the_loop(*args: Any) -> float:
    """`step()` is inside the loop, so the weights move between micro-batches. Call it once, after
    the loop.
    """
    return _step(*args, step="after each")


@mistake
def a_step_for_each(*args: Any) -> float:
    """You take a separate step for each micro-batch. Clear once before the loop, and step once
    after it.
    """
    return _step(*args, clear="before each", step="after each")


@mistake
def never_steps(*args: Any) -> float:
    """The weights never change. Call `step()` after the loop, while the gradients
    are still there.
    """
    return _step(*args, step="never")


@mistake
def returns_a_tensor(*args: Any) -> Tensor:
    """You return a tensor. Use `.item()`: a `float` keeps no graph alive when the caller adds it to
    a log.
    """
    return torch.tensor(_step(*args))


@mistake
def one_backward_pass(
    model: nn.Module, optimizer: torch.optim.Optimizer, loss_fn: Loss, micro_batches: Batches
) -> float:
    """The step is right, but the whole batch is in memory at once, so nothing is saved. Call
    `backward()` on each micro-batch before you start the next.
    """
    xs, ys = zip(*micro_batches, strict=True)
    return _step(model, optimizer, loss_fn, [(torch.cat(xs), torch.cat(ys))])


@mistake
def returns_the_last_loss(
    model: nn.Module, optimizer: torch.optim.Optimizer, loss_fn: Loss, micro_batches: Batches
) -> float:
    """The step is right, but you return only the last micro-batch's share of the loss. Add them all
    up.
    """
    x, y = micro_batches[-1]
    with torch.no_grad():
        last = loss_fn(model(x), y).item()
    _step(model, optimizer, loss_fn, micro_batches)
    return last / len(micro_batches)


@mistake
def divides_by_the_rows(
    model: nn.Module, optimizer: torch.optim.Optimizer, loss_fn: Loss, micro_batches: Batches
) -> float:
    """You divide each loss by its number of rows, which `loss_fn` has done already. Divide by the
    number of micro-batches.
    """
    count = len(micro_batches)
    return _step(
        model, optimizer, lambda output, y: loss_fn(output, y) * count / len(y), micro_batches
    )


@mistake
def first_micro_batch_only(
    model: nn.Module, optimizer: torch.optim.Optimizer, loss_fn: Loss, micro_batches: Batches
) -> float:
    """Only the first micro-batch counts. Is the `return` inside the loop?"""
    count = len(micro_batches)
    return _step(model, optimizer, lambda *pair: loss_fn(*pair) / count, micro_batches[:1])


@mistake
def backward_after_the_loop(
    model: nn.Module, optimizer: torch.optim.Optimizer, loss_fn: Loss, micro_batches: Batches
) -> float:
    """`backward()` comes after the loop, so only the last micro-batch gives a gradient. Call it on
    each loss.
    """
    optimizer.zero_grad()
    losses = [loss_fn(model(x), y) / len(micro_batches) for x, y in micro_batches]
    losses[-1].backward()
    optimizer.step()
    return sum(loss.item() for loss in losses)


@mistake
def no_backward(
    model: nn.Module, optimizer: torch.optim.Optimizer, loss_fn: Loss, micro_batches: Batches
) -> float:
    """`backward()` is never called, so the step has no gradient to follow."""
    return sum(loss_fn(model(x), y).item() for x, y in micro_batches) / len(micro_batches)


@mistake
def loss_arguments_swapped(
    model: nn.Module, optimizer: torch.optim.Optimizer, loss_fn: Loss, micro_batches: Batches
) -> float:
    """You pass `loss_fn` the target first. It takes the model's output first, and then `y`."""
    return _step(model, optimizer, lambda output, y: loss_fn(y, output), micro_batches)

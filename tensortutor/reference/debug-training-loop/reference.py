from collections.abc import Callable

import torch.nn.functional as F
from torch import Tensor, nn
from torch.optim import Optimizer

from tensortutor.grader.authoring import mistake

Batches = list[tuple[Tensor, Tensor]]


def reference(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    return _epoch(model.train(), optimizer, batches)


def _for_one_image(losses: list[float], sizes: list[int]) -> float:
    return sum(loss * size for loss, size in zip(losses, sizes, strict=True)) / sum(sizes)


def _after_softmax(logits: Tensor, labels: Tensor) -> Tensor:
    return F.cross_entropy(logits.softmax(1), labels)


def _epoch(
    model: nn.Module,
    optimizer: Optimizer,
    batches: Batches,
    order: str = "clear backward step",
    *,
    criterion: Callable[[Tensor, Tensor], Tensor] = F.cross_entropy,
    summary: Callable[[list[float], list[int]], float] = _for_one_image,
) -> float:
    losses = []
    for images, labels in batches:
        loss = criterion(model(images), labels)
        actions: dict[str, Callable[[], object]] = {
            "clear": optimizer.zero_grad,
            "backward": loss.backward,
            "step": optimizer.step,
        }
        for name in order.split():
            actions[name]()
        losses.append(loss.item())
    return summary(losses, [len(labels) for _, labels in batches])


@mistake
def both_bugs_remain(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    """Both bugs are still there: the softmax is applied twice, and each batch's gradient is added
    to those before it.
    """
    return _epoch(model.train(), optimizer, batches, "backward step", criterion=_after_softmax)


@mistake
def softmax_twice(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    """The gradients are cleared now. But the softmax is still applied twice: `cross_entropy` takes
    logits, and applies it itself.
    """
    return _epoch(model.train(), optimizer, batches, criterion=_after_softmax)


@mistake
def gradients_never_cleared(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    """The loss is right now. But each batch's gradient is still added to those before it: clear
    them once for every batch.
    """
    return _epoch(model.train(), optimizer, batches, "backward step")


@mistake
def cleared_before_the_step(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    """The parameters never change. `step` must follow `backward`, with no `zero_grad`
    between them.
    """
    return _epoch(model.train(), optimizer, batches, "backward clear step")


@mistake
def softmax_twice_and_no_update(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    """The parameters never change: `step` must follow `backward`, with no `zero_grad` between them.
    The softmax is also still applied twice.
    """
    order = "backward clear step"
    return _epoch(model.train(), optimizer, batches, order, criterion=_after_softmax)


@mistake
def softmax_over_the_batch(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    """The softmax now runs over the batch. Its axis was not the bug: `cross_entropy` takes the
    logits as they are.
    """
    return _epoch(
        model.train(), optimizer, batches, criterion=lambda z, y: F.cross_entropy(z.softmax(0), y)
    )


@mistake
def no_logarithm(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    """`nll_loss` takes log-probabilities, and you give it probabilities. Use `log_softmax`, or
    `cross_entropy` on the logits.
    """
    return _epoch(
        model.train(), optimizer, batches, criterion=lambda z, y: F.nll_loss(z.softmax(1), y)
    )


@mistake
def nll_loss_on_logits(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    """`nll_loss` takes log-probabilities, and you give it logits. `cross_entropy` is the one that
    takes logits.
    """
    return _epoch(model.train(), optimizer, batches, criterion=F.nll_loss)


@mistake
def stays_in_eval_mode(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    """A model that arrives in eval mode stays there. The starter was right to call
    `model.train()`.
    """
    return _epoch(model, optimizer, batches)


@mistake
def trains_in_eval_mode(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    """You train in eval mode, so batch norm never uses or records the batch's statistics. Call
    `model.train()`.
    """
    return _epoch(model.eval(), optimizer, batches)


@mistake
def mean_of_batch_means(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    """Every batch counts equally in your result, however small. The starter was right to weight
    each by its size.
    """
    return _epoch(model.train(), optimizer, batches, summary=lambda ls, ns: sum(ls) / len(ls))


@mistake
def divides_twice(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    """A batch's loss is already a mean, and you divide it by the number of images again. The
    starter was right to multiply by `len(images)` first.
    """
    return _epoch(model.train(), optimizer, batches, summary=lambda ls, ns: sum(ls) / sum(ns))


@mistake
def first_batch_only(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    """Only the first batch is used. Is the `return` inside your loop?"""
    return _epoch(model.train(), optimizer, batches[:1])


@mistake
def softmax_over_the_batch_and_never_cleared(
    model: nn.Module, optimizer: Optimizer, batches: Batches
) -> float:
    """The softmax's axis was not the bug: `cross_entropy` takes the logits as they are. And each
    batch's gradient is still added to those before it.
    """
    return _epoch(
        model.train(),
        optimizer,
        batches,
        "backward step",
        criterion=lambda z, y: F.cross_entropy(z.softmax(0), y),
    )


@mistake
def summed_loss(model: nn.Module, optimizer: Optimizer, batches: Batches) -> float:
    """Your loss is the sum over the batch, so larger batches take larger steps. It should be the
    mean.
    """
    return _epoch(model.train(), optimizer, batches, criterion=nn.CrossEntropyLoss(reduction="sum"))

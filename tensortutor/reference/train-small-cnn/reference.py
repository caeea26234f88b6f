import copy
from collections.abc import Callable, Iterable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from tensortutor.grader.authoring import mistake


def reference(model: nn.Module, images: Tensor, labels: Tensor) -> None:
    _train(model, images, labels)


def _train(
    model: nn.Module,
    images: Tensor,
    labels: Tensor,
    *,
    steps: int = 40,
    rate: float = 0.005,
    order: str = "clear backward step",
    optimizer_class: Callable[..., torch.optim.Optimizer] = torch.optim.Adam,
    parameters: Iterable[Tensor] | None = None,
    criterion: Callable[[Tensor, Tensor], Tensor] = F.cross_entropy,
) -> None:
    optimizer = optimizer_class(parameters or model.parameters(), lr=rate)
    for step in range(steps):
        batch = torch.arange(16 * step, 16 * (step + 1)) % len(images)
        loss = criterion(model(images[batch]), labels[batch])
        actions: dict[str, Callable[[], object]] = {
            "clear": optimizer.zero_grad,
            "backward": loss.backward,
            "step": optimizer.step,
        }
        for name in order.split():
            actions[name]()


@mistake
def no_gradients(model: nn.Module, images: Tensor, labels: Tensor) -> None:
    """No gradient ever reaches the model. Call `backward()` on the loss, and train the model that
    you are given, not a copy or one of your own.
    """
    _train(copy.deepcopy(model), images, labels, steps=1)


@mistake
def never_steps(model: nn.Module, images: Tensor, labels: Tensor) -> None:
    """Gradients are computed, but the weights never change. Call `optimizer.step()` after
    `backward()`, with no `zero_grad()` between them.
    """
    _train(model, images, labels, steps=2, order="clear backward")


@mistake
def gradients_never_cleared(model: nn.Module, images: Tensor, labels: Tensor) -> None:
    """Each step also uses the gradients of the steps before it. Call `optimizer.zero_grad()` once
    for every batch.
    """
    _train(model, images, labels, steps=3, order="backward step")


@mistake
def labels_out_of_step(model: nn.Module, images: Tensor, labels: Tensor) -> None:
    """Your loss does not push each image towards its own label. Shuffle and slice the images and
    the labels with the same indices.
    """
    _train(model, images, (labels + 1) % 4, steps=3, rate=1e-5)


@mistake
def climbs_the_loss(model: nn.Module, images: Tensor, labels: Tensor) -> None:
    """Your loss rewards the wrong answer. An optimizer makes its loss smaller, so check
    the sign.
    """
    _train(model, images, labels, steps=3, rate=1e-5, criterion=lambda z, y: -F.cross_entropy(z, y))


@mistake
def too_few_steps(model: nn.Module, images: Tensor, labels: Tensor) -> None:
    """The weights are updated only a few times. Step after every small batch, and go through the
    data several times.
    """
    _train(model, images, labels, steps=1, rate=1e-5)


@mistake
def steps_too_small(model: nn.Module, images: Tensor, labels: Tensor) -> None:
    """The weights barely move. Raise the learning rate, or train for longer."""
    _train(model, images, labels, steps=12, rate=1e-6)


@mistake
def diverges(model: nn.Module, images: Tensor, labels: Tensor) -> None:
    """Training blew up. Lower the learning rate, and keep `log(0)` out of your loss."""
    _train(model, images, labels, steps=3, rate=1e30, optimizer_class=torch.optim.SGD)


@mistake
def some_layers_frozen(model: nn.Module, images: Tensor, labels: Tensor) -> None:
    """Only part of the network is trained. Give the optimizer all of `model.parameters()`."""
    later = [value for name, value in model.named_parameters() if not name.startswith("conv1.")]
    _train(model, images, labels, parameters=later)


@mistake
def nll_loss_on_logits(model: nn.Module, images: Tensor, labels: Tensor) -> None:
    """Your loss raises the right class's logit but never lowers the others, as `nll_loss` does when
    it is given logits. Use `cross_entropy`.
    """
    _train(model, images, labels, steps=3, rate=1e-5, criterion=F.nll_loss)

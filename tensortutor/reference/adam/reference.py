import math
from collections.abc import Iterable

import torch
from torch import Tensor

from tensortutor.grader.authoring import (
    mistake,
)


def reference(
    params: Iterable[Tensor],
    lr: float = 1e-3,
    betas: tuple[float, float] = (0.9, 0.999),
    eps: float = 1e-8,
) -> torch.optim.Optimizer:
    return torch.optim.Adam(params, lr, betas, eps)


class ByHand:
    """The same as the reference, in parts that a mistake can replace."""

    def __init__(
        self,
        params: Iterable[Tensor],
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
    ) -> None:
        self.lr, self.betas, self.eps, self.t = lr, betas, eps, 0
        self.state = [(p, torch.zeros_like(p), torch.zeros_like(p)) for p in self.read(params)]

    def read(self, params: Iterable[Tensor]) -> Iterable[Tensor]:
        return params

    def zero_grad(self) -> None:
        for p, _, _ in self.state:
            p.grad = None

    @torch.no_grad()
    def step(self) -> None:
        self.t += 1
        for p, m, v in self.state:
            if p.grad is not None:
                means = self.average(m, v, p.grad)
                p -= self.lr * self.direction(*self.correct(*means))

    def average(self, m: Tensor, v: Tensor, g: Tensor) -> tuple[Tensor, Tensor]:
        # Not lerp_, which turns a mean that has overflowed into NaN.
        first, second = self.betas
        return m.mul_(first).add_((1 - first) * g), v.mul_(second).add_((1 - second) * g * g)

    def correct(self, m: Tensor, v: Tensor) -> tuple[Tensor, Tensor]:
        return m / (1 - self.betas[0] ** self.t), v / (1 - self.betas[1] ** self.t)

    def direction(self, m: Tensor, v: Tensor) -> Tensor:
        return m / (v.sqrt() + self.eps)


@mistake
class NoBiasCorrection(ByHand):
    """You use `m` and `v` as they are. They start at zero, so divide each by `1 -
    beta**t` first.
    """

    def correct(self, m: Tensor, v: Tensor) -> tuple[Tensor, Tensor]:
        return m, v


@mistake
class CorrectsOnlyM(ByHand):
    """`v` is not corrected, so the first steps are far too long. Divide it by `1 - beta2**t`."""

    def correct(self, m: Tensor, v: Tensor) -> tuple[Tensor, Tensor]:
        return super().correct(m, v)[0], v


@mistake
class CorrectsOnlyV(ByHand):
    """`m` is not corrected, so the first steps are too short. Divide it by `1 - beta1**t`."""

    def correct(self, m: Tensor, v: Tensor) -> tuple[Tensor, Tensor]:
        return m, super().correct(m, v)[1]


@mistake
class StepNeverCounted(ByHand):
    """Every step is corrected as if it were the first. Count the steps, and raise each beta to that
    power.
    """

    def correct(self, m: Tensor, v: Tensor) -> tuple[Tensor, Tensor]:
        return m / (1 - self.betas[0]), v / (1 - self.betas[1])


@mistake
class CountsEachParameter(ByHand):
    """The step counter goes up for each parameter. It should go up once for each call of `step`."""

    updates = 0

    def correct(self, m: Tensor, v: Tensor) -> tuple[Tensor, Tensor]:
        self.t = self.updates = self.updates + 1
        return super().correct(m, v)


@mistake
class StoresTheCorrectedMeans(ByHand):
    """The corrected means are stored, and corrected again in the next step. Keep `m` and `v`; the
    corrected ones are for this step only.
    """

    def correct(self, m: Tensor, v: Tensor) -> tuple[Tensor, Tensor]:
        m_hat, v_hat = super().correct(m, v)
        return m.copy_(m_hat), v.copy_(v_hat)


@mistake
class ForgetsTheMeans(ByHand):
    """`m` and `v` start from zero again in every step. Store the new values back, or update them in
    place.
    """

    def average(self, m: Tensor, v: Tensor, g: Tensor) -> tuple[Tensor, Tensor]:
        return super().average(m.clone(), v.clone(), g)


@mistake
class FixedBetas(ByHand):
    """You always use 0.9 and 0.999. Use the argument `betas`."""

    def step(self) -> None:
        self.betas = (0.9, 0.999)
        super().step()


@mistake
class EpsUnderTheRoot(ByHand):
    """`eps` is under the root. In Adam it is added afterwards: `sqrt(v_hat) + eps`."""

    def direction(self, m: Tensor, v: Tensor) -> Tensor:
        return m / (v + self.eps).sqrt()


@mistake
class EpsBeforeTheCorrection(ByHand):
    """You fold the corrections into the step size, and so add `eps` to the root of the uncorrected
    `v`. TensorFlow does that; PyTorch adds it to `sqrt(v_hat)`.
    """

    def direction(self, m: Tensor, v: Tensor) -> Tensor:
        return m / (v.sqrt() + self.eps / math.sqrt(1 - self.betas[1] ** self.t))


@mistake
class NoSquareRoot(ByHand):
    """You divide by `v_hat`. It is a mean of squares, so divide by its root."""

    def direction(self, m: Tensor, v: Tensor) -> Tensor:
        return m / (v + self.eps)


@mistake
class GoesUphill(ByHand):
    """You add the update, which raises the loss. Subtract it."""

    def direction(self, m: Tensor, v: Tensor) -> Tensor:
        return -super().direction(m, v)


@mistake
class NotInPlace(ByHand):
    """The parameters never change. `p = p - ...` only points the name at a new tensor: use `p -=
    ...` under `torch.no_grad()`.
    """

    def step(self) -> None:
        pass


@mistake
class GradientsNotCleared(ByHand):
    """`zero_grad` leaves the gradients as they are, so they add up from step to step."""

    def zero_grad(self) -> None:
        pass


@mistake
class GeneratorUsedUp(ByHand):
    """With `model.parameters()` nothing is updated: a generator is empty after one pass. Keep
    `list(params)`.
    """

    def read(self, params: Iterable[Tensor]) -> Iterable[Tensor]:
        return params if isinstance(params, list) else []


@mistake
class CountsFromTwo(ByHand):
    """The first step is corrected as if it were the second. In the first call of
    `step`, `t` is 1.
    """

    def correct(self, m: Tensor, v: Tensor) -> tuple[Tensor, Tensor]:
        return m / (1 - self.betas[0] ** (self.t + 1)), v / (1 - self.betas[1] ** (self.t + 1))


@mistake
class GradientNotSquared(ByHand):
    """`v` averages the gradient itself, so it can be negative, and its root NaN. Average the
    square.
    """

    def average(self, m: Tensor, v: Tensor, g: Tensor) -> tuple[Tensor, Tensor]:
        return m.lerp_(g, 1 - self.betas[0]), v.lerp_(g, 1 - self.betas[1])


@mistake
class CountsFromZero(ByHand):
    """The first step gives NaN, as it does when `t` is 0 and the corrections divide by 0. Count the
    step before you use it.
    """

    def correct(self, m: Tensor, v: Tensor) -> tuple[Tensor, Tensor]:
        return m / 0, v / 0


@mistake
class OneBetaForBoth(ByHand):
    """`v` is corrected with `beta1`. Its correction is `1 - beta2**t`."""

    def correct(self, m: Tensor, v: Tensor) -> tuple[Tensor, Tensor]:
        return m / (1 - self.betas[0] ** self.t), v / (1 - self.betas[0] ** self.t)


@mistake
class WeightsSwapped(ByHand):
    """The new gradient gets the weight `beta`, and the old mean `1 - beta`. It is the other way
    round.
    """

    def average(self, m: Tensor, v: Tensor, g: Tensor) -> tuple[Tensor, Tensor]:
        return m.lerp_(g, self.betas[0]), v.lerp_(g * g, self.betas[1])


@mistake
class GradientAddedWhole(ByHand):
    """The gradient and its square are added in full. Weight each by `1 - beta`."""

    def average(self, m: Tensor, v: Tensor, g: Tensor) -> tuple[Tensor, Tensor]:
        return m.mul_(self.betas[0]).add_(g), v.mul_(self.betas[1]).add_(g * g)


@mistake
class EpsAfterTheDivision(ByHand):
    """`eps` is added to the step. Put `sqrt(v_hat) + eps` in brackets."""

    def direction(self, m: Tensor, v: Tensor) -> Tensor:
        return m / v.sqrt() + self.eps / self.lr


@mistake
class NoEps(ByHand):
    """`eps` is never added, so a gradient of zero would give 0 / 0."""

    def direction(self, m: Tensor, v: Tensor) -> Tensor:
        return m / v.sqrt()


@mistake
class NoRate(ByHand):
    """`lr` has no effect. Multiply the step by it."""

    def direction(self, m: Tensor, v: Tensor) -> Tensor:
        return super().direction(m, v) / self.lr

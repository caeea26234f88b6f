import torch
import torch.nn.functional as F
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    mistake,
)


class reference(nn.Module):
    def __init__(self, in_features: int, out_features: int, rank: int, alpha: float = 1.0) -> None:
        super().__init__()
        self.linear = nn.Linear(in_features, out_features).requires_grad_(False)
        self.lora_A: Tensor = nn.Parameter(torch.randn(rank, in_features))
        self.lora_B = nn.Parameter(torch.zeros(out_features, rank))
        self.rank, self.alpha = rank, alpha
        self.scale: Tensor | float = alpha / rank
        self.adjust()

    def adjust(self) -> None:
        """Where a mistake departs from the right construction."""

    def base(self, x: Tensor) -> Tensor:
        return self.linear.forward(x)

    def change(self, x: Tensor) -> Tensor:
        return F.linear(x, self.lora_B @ self.lora_A)

    def forward(self, x: Tensor) -> Tensor:
        return self.base(x) + self.scale * self.change(x)


@mistake
class BaseNotFrozen(reference):
    """`self.linear` would still be trained. Call `self.linear.requires_grad_(False)`; assigning to
    a module's `requires_grad` does nothing.
    """

    def adjust(self) -> None:
        self.linear.requires_grad_()


@mistake
class BiasNotFrozen(reference):
    """The weight of `self.linear` is frozen, but its bias would still be trained."""

    def adjust(self) -> None:
        self.linear.bias.requires_grad_()


@mistake
class NothingTrains(reference):
    """`lora_A` and `lora_B` get no gradient. Make them `nn.Parameter`s, and freeze only
    `self.linear`.
    """

    def adjust(self) -> None:
        self.requires_grad_(False)


@mistake
class BothRandom(reference):
    """`lora_B` starts random, so a new layer already differs from the one it adapts. Start it at
    zero.
    """

    def adjust(self) -> None:
        nn.init.normal_(self.lora_B)


@mistake
class BothZero(reference):
    """Both matrices start at zero. Each one's gradient is a multiple of the other, so neither would
    ever move. Start `lora_A` at random.
    """

    def adjust(self) -> None:
        nn.init.zeros_(self.lora_A)


@mistake
class StartsSwapped(reference):
    """`lora_A` starts at zero and `lora_B` at random. The paper, and this problem, have it the
    other way round.
    """

    def adjust(self) -> None:
        nn.init.zeros_(self.lora_A)
        nn.init.normal_(self.lora_B)


@mistake
class NotScaled(reference):
    """The low-rank branch is not scaled. Multiply it by `alpha / rank`."""

    def adjust(self) -> None:
        self.scale = 1


@mistake
class ScaledByAlpha(reference):
    """You scale by `alpha`. The factor is `alpha / rank`."""

    def adjust(self) -> None:
        self.scale = self.alpha


@mistake
class ScaleUpsideDown(reference):
    """You scale by `rank / alpha`. The factor is `alpha / rank`."""

    def adjust(self) -> None:
        self.scale = self.rank / self.alpha


@mistake
class ScalesBothBranches(reference):
    """The factor `alpha / rank` multiplies the frozen layer's output too. It belongs to the
    low-rank branch alone.
    """

    def forward(self, x: Tensor) -> Tensor:
        return self.scale * (self.base(x) + self.change(x))


@mistake
class OnlyTheChange(reference):
    """You return only the low-rank branch. Add it to the frozen layer's output."""

    def forward(self, x: Tensor) -> Tensor:
        return self.scale * self.change(x)


@mistake
class DropsTheBias(reference):
    """The frozen layer's bias is left out."""

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x) - self.linear.bias


@mistake
class BaseUnderNoGrad(reference):
    """No gradient flows through the frozen layer to `x`, so earlier layers would learn from a wrong
    one. Freeze its parameters, but do not run it under `torch.no_grad()` or detach its output.
    """

    def forward(self, x: Tensor) -> Tensor:
        return self.base(x).detach() + self.scale * self.change(x)


@mistake
class ScaleRoundedDown(reference):
    """`alpha // rank` rounds down, often to 0. Use `/`."""

    def adjust(self) -> None:
        self.scale = self.alpha // self.rank


@mistake
class LearntScale(reference):
    """One more value trains than the two matrices hold. `alpha / rank` is a constant, not an
    `nn.Parameter`.
    """

    def adjust(self) -> None:
        self.scale = nn.Parameter(torch.tensor(self.scale))


@mistake
class EqualValuesInA(reference):
    """All values of `lora_A` start equal, so its rows would stay alike. Start it at random."""

    def adjust(self) -> None:
        nn.init.ones_(self.lora_A)


@mistake
class UninitialisedB(reference):
    """`torch.empty` and `torch.Tensor(...)` only reserve memory. Start `lora_B` at zero."""

    def adjust(self) -> None:
        self.lora_B = nn.Parameter(torch.empty_like(self.lora_B))


@mistake
class ScaledAfterWrapping(reference):
    """`model.parameters()` does not list `lora_A`, so no optimiser would see it. Wrap it in
    `nn.Parameter` as the last step, after any scaling.
    """

    def adjust(self) -> None:
        scaled = self.lora_A * 0.01
        del self.lora_A
        self.lora_A = scaled


@mistake
class OnlyTheBase(reference):
    """The low-rank branch has no effect. Work it out in `forward`, and add it to the frozen layer's
    output.
    """

    def forward(self, x: Tensor) -> Tensor:
        return self.base(x)

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    mistake,
)


class reference(nn.Dropout):
    def __init__(self, p: float = 0.5) -> None:
        super().__init__(p)


class ByHand(reference):
    def forward(self, x: Tensor) -> Tensor:
        return self.scale(x * self.kept(x)) if self.training else x

    def kept(self, x: Tensor) -> Tensor:
        return torch.rand_like(x) >= self.p

    def scale(self, x: Tensor) -> Tensor:
        return x / (1 - self.p)


@mistake
class KeepsWithProbabilityP(ByHand):
    """You keep a value with probability `p`. It is the probability of dropping one."""

    def kept(self, x: Tensor) -> Tensor:
        return torch.rand_like(x) < self.p


@mistake
class NormalMask(ByHand):
    """The share of zeros is what normal random numbers would give. `randn` is normal; `rand` is
    uniform from 0 to 1.
    """

    def kept(self, x: Tensor) -> Tensor:
        return torch.randn_like(x) >= self.p


@mistake
class IgnoresP(ByHand):
    """You drop half of the values, whatever `p` is."""

    def kept(self, x: Tensor) -> Tensor:
        return torch.rand_like(x) >= 0.5


@mistake
class SharedMask(ByHand):
    """One random number decides for many values, because the mask is broadcast along an axis. It
    needs the full shape of `x`.
    """

    def kept(self, x: Tensor) -> Tensor:
        return torch.rand(x.shape[-1]) >= self.p


@mistake
class SameMaskEveryCall(ByHand):
    """Every call drops the same values. Draw a new mask in `forward`, without setting the seed."""

    def kept(self, x: Tensor) -> Tensor:
        return torch.rand(x.shape, generator=torch.Generator().manual_seed(0)) >= self.p


@mistake
class NotScaled(ByHand):
    """The values that survive are not scaled, so the output is smaller in training than its input.
    Divide them by `1 - p`; then eval mode has nothing to correct.
    """

    def scale(self, x: Tensor) -> Tensor:
        return x


@mistake
class ScaledDown(ByHand):
    """You multiply the survivors by `1 - p`. To make up for the dropped values, divide by it."""

    def scale(self, x: Tensor) -> Tensor:
        return x * (1 - self.p)


@mistake
class DividesByP(ByHand):
    """You divide by `p`. The share that survives is `1 - p`, so divide by that."""

    def scale(self, x: Tensor) -> Tensor:
        return x / self.p


@mistake
class DropsInEval(reference):
    """Values are dropped in eval mode too. When `self.training` is false, return the input."""

    def forward(self, x: Tensor) -> Tensor:
        return F.dropout(x, self.p)


@mistake
class ScalesInEval(reference):
    """Your layer changes the values in eval mode. The scaling belongs to training alone."""

    def forward(self, x: Tensor) -> Tensor:
        return F.dropout(x, self.p) if self.training else x / (1 - self.p)


@mistake
class NoGradient(reference):
    """No gradient flows back to `x`. Multiply `x` itself by the mask, without `.detach()`, `.data`
    or `torch.no_grad()`.
    """

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x).detach()


@mistake
class ModesSwapped(reference):
    """The two modes are swapped. Drop values when `self.training` is true."""

    def forward(self, x: Tensor) -> Tensor:
        return F.dropout(x, self.p, not self.training)


@mistake
class NeverTrains(reference):
    """In training mode you return the input as it is. Test `self.training`: `self.eval` and
    `self.train` are methods, and so always count as true.
    """

    def forward(self, x: Tensor) -> Tensor:
        return x


@mistake
class NoZeros(ByHand):
    """In training no value comes out as 0. Draw a random number for each value, compare it with
    `p`, and multiply `x` by that mask.
    """

    def kept(self, x: Tensor) -> Tensor:
        return torch.ones_like(x)


@mistake
class MissingBrackets(ByHand):
    """`/ 1 - p` divides by 1 and then subtracts `p`. Write `/ (1 - p)`."""

    def scale(self, x: Tensor) -> Tensor:
        return x - self.p


@mistake
class ReturnsTheMask(reference):
    """You return the mask. Multiply `x` by it."""

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(torch.ones_like(x)) if self.training else x

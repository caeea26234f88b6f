import torch
import torch.nn.functional as F
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    mistake,
)


class reference:
    def __init__(self, in_features: int, out_features: int) -> None:
        self.weight = torch.randn(out_features, in_features, requires_grad=True)
        self.bias = torch.zeros(out_features, requires_grad=True)
        self.adjust()

    def adjust(self) -> None:
        """Where a mistake departs from the right starting values."""

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight, self.bias)


@mistake
class NoBias(reference):
    """The bias is never added."""

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight)


@mistake
class NotTransposed(reference):
    """You multiply by the weight the wrong way round. Store it as `(out_features, in_features)`,
    and transpose it for the product.
    """

    def forward(self, x: Tensor) -> Tensor:
        return x @ self.weight + self.bias


@mistake
class WeightOnTheLeft(reference):
    """`weight @ x` treats the columns of `x` as the inputs. Here each row is one, so `x` goes on
    the left.
    """

    def forward(self, x: Tensor) -> Tensor:
        return self.weight @ x + self.bias


@mistake
class AppliesRelu(reference):
    """Negative results are set to zero. The activation is a separate layer."""

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x).relu()


@mistake
class NothingTrains(reference):
    """Neither `weight` nor `bias` requires a gradient, so the layer could never learn."""

    def adjust(self) -> None:
        self.weight, self.bias = self.weight.detach(), self.bias.detach()


@mistake
class FrozenWeight(reference):
    """`weight` does not require a gradient, so it could never learn."""

    def adjust(self) -> None:
        self.weight = self.weight.detach()


@mistake
class FrozenBias(reference):
    """`bias` does not require a gradient, so it could never learn."""

    def adjust(self) -> None:
        self.bias = self.bias.detach()


@mistake
class WeightIsNoLeaf(reference):
    """An optimiser could not train `weight`. Scaling a tensor that already requires a gradient
    gives one that is no leaf: scale first. In a module, wrap the result in `nn.Parameter`.
    """

    def adjust(self) -> None:
        self.weight = self.weight * 0.1


@mistake
class ZeroWeights(reference):
    """The weights start at zero. In a network, all of a layer's units would then get the same
    gradient and stay alike. Start them at random.
    """

    def adjust(self) -> None:
        nn.init.zeros_(self.weight)


@mistake
class UninitialisedWeights(reference):
    """`torch.empty` and `torch.Tensor(...)` only reserve memory. Fill the weights with random
    values.
    """

    def adjust(self) -> None:
        self.weight = torch.empty_like(self.weight, requires_grad=True)


@mistake
class UninitialisedBias(reference):
    """`torch.empty` and `torch.Tensor(...)` only reserve memory. Start the bias at zero."""

    def adjust(self) -> None:
        self.bias = torch.empty_like(self.bias, requires_grad=True)


@mistake
class NothingInitialised(UninitialisedBias):
    """`torch.empty` and `torch.Tensor(...)` only reserve memory. Start the weights at random, and
    the bias at zero.
    """

    def adjust(self) -> None:
        super().adjust()
        self.weight = torch.empty_like(self.weight, requires_grad=True)


@mistake
class EqualWeights(reference):
    """All weights start equal, so a layer's units would stay alike. Start them at random."""

    def adjust(self) -> None:
        nn.init.ones_(self.weight)


@mistake
class BiasIsNoLeaf(reference):
    """An optimiser could not train `bias`. Scaling a tensor that already requires a gradient gives
    one that is no leaf: scale first. In a module, wrap the result in `nn.Parameter`.
    """

    def adjust(self) -> None:
        self.bias = self.bias * 0.1


@mistake
class NeitherIsLeaf(reference):
    """An optimiser could train neither `weight` nor `bias`. Scale each before it requires a
    gradient. In a module, wrap the results in `nn.Parameter`.
    """

    def adjust(self) -> None:
        self.weight, self.bias = self.weight * 0.1, self.bias * 0.1


@mistake
class ReshapesTheWeight(reference):
    """`view` and `reshape` keep the values in their order, so they do not transpose. Use `.T`."""

    def forward(self, x: Tensor) -> Tensor:
        return x @ self.weight.view(x.shape[-1], -1) + self.bias

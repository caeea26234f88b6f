import torch
import torch.nn.functional as F
from torch import Tensor, nn

from tensortutor.grader.authoring import mistake


class reference(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        self.original, self.bias = weight, bias
        self.scale = self.scale_of(weight).clamp(min=1e-12)
        self.weight_int8 = self.whole(weight / self.scale).clamp(-128, 127).to(torch.int8)

    def scale_of(self, weight: Tensor) -> Tensor:
        return weight.abs().amax(1, keepdim=True) / 127

    def whole(self, steps: Tensor) -> Tensor:
        return steps.round()

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight_int8 * self.scale, self.bias)


@mistake
class OneScale(reference):
    """The whole matrix shares one scale. Each row needs its own."""

    def scale_of(self, weight: Tensor) -> Tensor:
        return weight.abs().max() / 127


@mistake
class ScaleForEachColumn(reference):
    """Each column has a scale. It is each row that needs one: take the maximum along `dim=1`."""

    def scale_of(self, weight: Tensor) -> Tensor:
        return weight.abs().amax(0, keepdim=True) / 127


@mistake
class NoAbsoluteValue(reference):
    """The scale comes from a row's largest value, so a more negative one is clipped. Take the
    absolute values first.
    """

    def scale_of(self, weight: Tensor) -> Tensor:
        return weight.amax(1, keepdim=True) / 127


@mistake
class DividesBy128(reference):
    """You divide by 128, but the largest int8 is 127, so the largest weight does not fit."""

    def scale_of(self, weight: Tensor) -> Tensor:
        return weight.abs().amax(1, keepdim=True) / 128


@mistake
class Truncates(reference):
    """Converting to int8 cuts towards zero, which doubles the worst error. Round first."""

    def whole(self, steps: Tensor) -> Tensor:
        return steps.trunc()


@mistake
class NotScaledBack(reference):
    """`forward` uses the integers as they are. Multiply them by the scale."""

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight_int8.float(), self.bias)


@mistake
class UsesTheOriginal(reference):
    """`forward` uses the original float weight. It should work from `weight_int8` and `scale`."""

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.original, self.bias)


@mistake
class KeepsFloatCopy(reference):
    """You convert back to floats once and store the result, which saves no memory. Convert inside
    `forward`.
    """

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.whole(self.original / self.scale) * self.scale, self.bias)


@mistake
class NoBias(reference):
    """The bias is never added."""

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight_int8 * self.scale)


@mistake
class DividesBy255(reference):
    """You divide by 255, the range of an unsigned byte. An int8 reaches 127 on each side of
    zero.
    """

    def scale_of(self, weight: Tensor) -> Tensor:
        return weight.abs().amax(1, keepdim=True) / 255


@mistake
class DividesByTheScale(reference):
    """`forward` divides the integers by the scale. They were made by dividing, so multiply."""

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight_int8 / self.scale, self.bias)


@mistake
class InputCutToIntegers(reference):
    """`x` is converted to integers, which cuts off its fractions. Convert the weight to floats
    instead.
    """

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x.trunc())


@mistake
class RoundsDown(reference):
    """You round down. Round to the nearest integer, with `round`."""

    def whole(self, steps: Tensor) -> Tensor:
        return steps.floor()


@mistake
class ScaleIsThePeak(reference):
    """The scale is the row's peak itself, so only −1, 0 and 1 are used. Divide it by 127."""

    def scale_of(self, weight: Tensor) -> Tensor:
        return weight.abs().amax(1, keepdim=True)

import torch
from torch import Tensor, nn

from tensortutor.grader.authoring import mistake

_AXES = (0, 2, 3)


def reference(num_features: int, eps: float = 1e-5, momentum: float = 0.1) -> nn.BatchNorm2d:
    return nn.BatchNorm2d(num_features, eps, momentum)


def _per_channel(vector: Tensor) -> Tensor:
    return vector.view(-1, 1, 1)


class Steps(nn.BatchNorm2d):
    """Batch norm in small steps, so that a mistake can replace one."""

    # Optional in PyTorch, but always there in this problem.
    momentum: float
    running_mean: Tensor
    running_var: Tensor

    def statistics(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return _per_channel(x.mean(_AXES)), _per_channel(x.var(_AXES, correction=0))

    def running(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return _per_channel(self.running_mean), _per_channel(self.running_var)

    def to_remember(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return x.mean(_AXES), x.var(_AXES)

    def blend(self, old: Tensor, new: Tensor) -> Tensor:
        return (1 - self.momentum) * old + self.momentum * new.detach()

    def update(self, x: Tensor) -> None:
        mean, variance = self.to_remember(x)
        self.running_mean = self.blend(self.running_mean, mean)
        self.running_var = self.blend(self.running_var, variance)

    def divisor(self, variance: Tensor) -> Tensor:
        return (variance + self.eps).sqrt()

    def scale_and_shift(self, x: Tensor) -> Tensor:
        return x * _per_channel(self.weight) + _per_channel(self.bias)

    def forward(self, x: Tensor) -> Tensor:
        if self.training:
            self.update(x)
        mean, variance = self.statistics(x) if self.training else self.running(x)
        return self.scale_and_shift((x - mean) / self.divisor(variance))


@mistake
class NormalisesWithUnbiasedVariance(Steps):
    """You normalise with the unbiased variance, which is what `var` gives by default. Pass
    `correction=0`; only `running_var` takes the unbiased one.
    """

    def statistics(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return _per_channel(x.mean(_AXES)), _per_channel(x.var(_AXES))


@mistake
class BiasedRunningVariance(Steps):
    """`running_var` is updated with the biased variance. It takes the unbiased one, which is larger
    by `n / (n - 1)`.
    """

    def to_remember(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return x.mean(_AXES), x.var(_AXES, correction=0)


@mistake
class VariancesSwapped(NormalisesWithUnbiasedVariance, BiasedRunningVariance):
    """The two variances are swapped. Normalise with the biased one, `correction=0`, and give
    `running_var` the unbiased one.
    """


@mistake
class CorrectsTwice(Steps):
    """The output is right, but `running_var` gets the factor `n / (n - 1)` twice. `var` already
    includes it by default.
    """

    def to_remember(self, x: Tensor) -> tuple[Tensor, Tensor]:
        count = x[:, 0].numel()
        return x.mean(_AXES), x.var(_AXES) * count / (count - 1)


@mistake
class StartsFromTheUnbiasedVariance(NormalisesWithUnbiasedVariance, CorrectsTwice):
    """`var` is unbiased by default, and you use it as if it were biased, both to normalise and for
    `running_var`. Pass `correction=0`.
    """


@mistake
class DeviationAsVariance(Steps):
    """You use the standard deviation where the variance belongs. Call `var`, not `std`."""

    def statistics(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return _per_channel(x.mean(_AXES)), _per_channel(x.std(_AXES, correction=0))

    def to_remember(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return x.mean(_AXES), x.var(_AXES) / x.std(_AXES, correction=0)


@mistake
class CountsOnlyThePixels(Steps):
    """The correction `n / (n - 1)` counts one image's pixels. A channel has `N * H * W` values."""

    def to_remember(self, x: Tensor) -> tuple[Tensor, Tensor]:
        count = x[0, 0].numel()
        return x.mean(_AXES), x.var(_AXES, correction=0) * count / (count - 1)


@mistake
class ModesSwapped(Steps):
    """Your layer behaves in training mode as it should in eval mode, and the other way round."""

    def train(self, mode: bool = True) -> "ModesSwapped":
        return super().train(not mode)


@mistake
class CountsOnlyTheImages(Steps):
    """The correction `n / (n - 1)` uses the number of images. A channel has `N * H * W` values."""

    def to_remember(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return x.mean(_AXES), x.var(_AXES, correction=0) * (len(x) / (len(x) - 1))


@mistake
class CountsTheChannelsToo(Steps):
    """The correction `n / (n - 1)` counts all of `x`. One channel has only `N * H * W` values."""

    def to_remember(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return x.mean(_AXES), x.var(_AXES, correction=0) * x.numel() / (x.numel() - 1)


@mistake
class MomentumReversed(Steps):
    """`momentum` weights the old running value. In batch norm it weights the new batch."""

    def blend(self, old: Tensor, new: Tensor) -> Tensor:
        return self.momentum * old + (1 - self.momentum) * new.detach()


@mistake
class NoDecay(Steps):
    """The running statistics only ever add up. Multiply the old value by `1 - momentum`."""

    def blend(self, old: Tensor, new: Tensor) -> Tensor:
        return old + self.momentum * new.detach()


@mistake
class RemembersOnlyTheLastBatch(Steps):
    """Each batch replaces the running statistics. It should only move them, by `momentum`."""

    def blend(self, old: Tensor, new: Tensor) -> Tensor:
        return new.detach()


@mistake
class RunningStatisticsKeepTheGraph(Steps):
    """Your running statistics require a gradient, so they would keep every batch's graph in memory.
    Update them inside `torch.no_grad()`.
    """

    def blend(self, old: Tensor, new: Tensor) -> Tensor:
        return (1 - self.momentum) * old + self.momentum * new


@mistake
class NeverUpdates(Steps):
    """The running statistics never change. Store the new values on `self` in each training pass."""

    def blend(self, old: Tensor, new: Tensor) -> Tensor:
        return old


@mistake
class AlwaysTraining(Steps):
    """Your layer behaves in eval mode as it does in training mode. Check `self.training`."""

    def train(self, mode: bool = True) -> "AlwaysTraining":
        return self


@mistake
class BatchStatisticsInEval(Steps):
    """In eval mode you still normalise with the batch's statistics. Use the running ones."""

    def running(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return self.statistics(x)


@mistake
class UpdatesInEval(Steps):
    """The running statistics change in eval mode too. Update them only when `self.training` is
    true.
    """

    def running(self, x: Tensor) -> tuple[Tensor, Tensor]:
        self.update(x)
        return super().running(x)


@mistake
class RunningStatisticsInTraining(Steps):
    """In training mode you normalise with the running statistics. Use the batch's own."""

    def statistics(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return self.running(x)


@mistake
class DetachedStatistics(Steps):
    """The output is right, but the gradient of `x` is not: the batch's mean and variance are cut
    off from it. Only the running update belongs under `no_grad`.
    """

    def statistics(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return super().statistics(x.detach())


@mistake
class EpsOutsideTheRoot(Steps):
    """You add `eps` after the square root. It belongs inside, with the variance."""

    def divisor(self, variance: Tensor) -> Tensor:
        return variance.sqrt() + self.eps


@mistake
class NoEps(Steps):
    """`eps` is never added, so a channel with no variance would divide by zero."""

    def divisor(self, variance: Tensor) -> Tensor:
        return variance.sqrt()


@mistake
class NoSquareRoot(Steps):
    """You divide by the variance. Divide by its square root."""

    def divisor(self, variance: Tensor) -> Tensor:
        return variance + self.eps


@mistake
class NoScaleOrShift(Steps):
    """`weight` and `bias` are never applied. Scale and shift after normalising."""

    def scale_and_shift(self, x: Tensor) -> Tensor:
        return x


@mistake
class NoShift(Steps):
    """`bias` is never added."""

    def scale_and_shift(self, x: Tensor) -> Tensor:
        return x * _per_channel(self.weight)


@mistake
class ShiftsBeforeScaling(Steps):
    """You add `bias` before you multiply by `weight`. Scale first."""

    def scale_and_shift(self, x: Tensor) -> Tensor:
        return (x + _per_channel(self.bias)) * _per_channel(self.weight)


@mistake
def variance_starts_at_zero(
    num_features: int, eps: float = 1e-5, momentum: float = 0.1
) -> nn.Module:
    """`running_var` starts as zeros. It should start as ones."""
    layer = reference(num_features, eps, momentum)
    layer.running_var = torch.zeros(num_features)
    return layer


@mistake
def weight_starts_at_zero(num_features: int, eps: float = 1e-5, momentum: float = 0.1) -> nn.Module:
    """`weight` starts as zeros, so a new layer outputs nothing. It should start as ones."""
    layer = reference(num_features, eps, momentum)
    nn.init.zeros_(layer.weight)
    return layer


@mistake
def bias_starts_at_one(num_features: int, eps: float = 1e-5, momentum: float = 0.1) -> nn.Module:
    """`bias` starts as ones. It should start as zeros."""
    layer = reference(num_features, eps, momentum)
    nn.init.ones_(layer.bias)
    return layer


@mistake
def parameters_not_registered(
    num_features: int, eps: float = 1e-5, momentum: float = 0.1
) -> nn.Module:
    """`weight` and `bias` are not trainable parameters, so an optimiser would never change them.
    Wrap each in `nn.Parameter`.
    """
    layer: nn.Module = reference(num_features, eps, momentum)
    del layer.weight, layer.bias
    layer.weight, layer.bias = torch.ones(num_features), torch.zeros(num_features)
    return layer


@mistake
def statistics_not_buffers(
    num_features: int, eps: float = 1e-5, momentum: float = 0.1
) -> nn.Module:
    """The running statistics are not buffers, so they would not be saved and moved with the module
    as they should. Create them with `register_buffer`.
    """
    layer = reference(num_features, eps, momentum)
    del layer.running_mean, layer.running_var
    layer.running_mean, layer.running_var = torch.zeros(num_features), torch.ones(num_features)
    return layer


@mistake
def default_momentum_reversed(
    num_features: int, eps: float = 1e-5, momentum: float = 0.9
) -> nn.Module:
    """`momentum` defaults to 0.9. Here it is the new batch's share, and defaults to 0.1."""
    return reference(num_features, eps, momentum)


@mistake
class ScaleAndShiftSwapped(Steps):
    """You multiply by `bias` and add `weight`. It is the other way round."""

    def scale_and_shift(self, x: Tensor) -> Tensor:
        return x * _per_channel(self.bias) + _per_channel(self.weight)

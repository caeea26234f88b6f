import torch
import torch.nn.functional as F
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    mistake,
)

Fit = tuple[Tensor, Tensor]


def _descend(
    x: Tensor, y: Tensor, lr: float, steps: int, *, bias_rate: float = 1, stale: bool = True
) -> Fit:
    w, b = torch.zeros(x.shape[1]), torch.zeros(())
    for _ in range(steps):
        errors = x @ w + b - y
        w = w - lr * 2 * x.T @ errors / len(y)
        b = b - lr * bias_rate * 2 * (errors if stale else x @ w + b - y).mean()
    return w, b


def _train(x: Tensor, y: Tensor, lr: float, steps: int, *, clears: bool = True) -> Fit:
    layer = nn.Linear(x.shape[1], 1)
    descent = torch.optim.SGD(layer.parameters(), lr)
    for _ in range(steps):
        if clears:
            descent.zero_grad()
        (layer(x) - y).square().mean().backward()
        descent.step()
    return layer.weight[0], layer.bias[0]


class reference:
    def closed_form(self, x: Tensor, y: Tensor) -> Fit:
        solution = torch.linalg.lstsq(F.pad(x, (0, 1), value=1), y).solution
        return solution[:-1], solution[-1]

    def gradient_descent(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _descend(x, y, lr, steps)

    def nn_linear(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _train(x, y[:, None], lr, steps)


@mistake
class NoIntercept(reference):
    """`closed_form` fits a line through the origin. Add a column of ones to `X`, whose weight is
    the bias.
    """

    def closed_form(self, x: Tensor, y: Tensor) -> Fit:
        return torch.linalg.lstsq(x, y).solution, torch.zeros(())


@mistake
class BiasFittedAfterwards(reference):
    """`closed_form` fits `w` first and `b` to what is left. They depend on each other, so solve for
    both at once, with a column of ones.
    """

    def closed_form(self, x: Tensor, y: Tensor) -> Fit:
        w = torch.linalg.lstsq(x, y).solution
        return w, (y - x @ w).mean()


@mistake
class NoFactorOfTwo(reference):
    """Your steps in `gradient_descent` are half as long as they should be. The derivative of a
    square has a factor 2.
    """

    def gradient_descent(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _descend(x, y, lr / 2, steps)


@mistake
class SumsTheGradient(reference):
    """`gradient_descent` sums over the rows. The loss is a mean, so divide by N."""

    def gradient_descent(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _descend(x, y, lr * len(y), steps)


@mistake
class GoesUphill(reference):
    """`gradient_descent` goes uphill. With the errors as prediction minus target, subtract the
    gradient.
    """

    def gradient_descent(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _descend(x, y, -lr, steps)


@mistake
class BiasNeverMoves(reference):
    """`gradient_descent` never updates `b`."""

    def gradient_descent(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _descend(x, y, lr, steps, bias_rate=0)


@mistake
class BiasAveragedTwice(reference):
    """The gradient for `b` is divided by N twice. It is `2 / N` times the sum of the errors, or 2
    times their mean.
    """

    def gradient_descent(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _descend(x, y, lr, steps, bias_rate=1 / len(y))


@mistake
class BiasSeesTheNewWeights(reference):
    """The gradient for `b` is taken after `w` has moved. Take both from the same errors."""

    def gradient_descent(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _descend(x, y, lr, steps, stale=False)


@mistake
class DescendsWithAutograd(reference):
    """`gradient_descent` gets its gradients from autograd. Work them out from the formulas in the
    statement.
    """

    def gradient_descent(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        x.clone().requires_grad_().square().sum().backward()
        return _descend(x, y, lr, steps)


@mistake
class BroadcastLoss(reference):
    """In `nn_linear`, a column of predictions meets a row of targets, so each is compared with
    every target and the layer learns only their mean. Give both the same shape.
    """

    def nn_linear(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _train(x, y, lr, steps)


@mistake
class NoZeroGrad(reference):
    """`nn_linear` never clears the gradients, so they add up and the weights swing back and forth.
    Call `zero_grad()` in each step.
    """

    def nn_linear(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _train(x, y[:, None], lr, steps, clears=False)


@mistake
class NoStep(reference):
    """The layer in `nn_linear` keeps its starting weights. Call the optimiser's `step()` after
    `backward()`, and `zero_grad()` before it.
    """

    def nn_linear(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _train(x, y[:, None], 0, 1)


@mistake
class BiasReadFromTheFront(reference):
    """In `closed_form` the column of ones comes last, but you take the first value for the bias."""

    def closed_form(self, x: Tensor, y: Tensor) -> Fit:
        w, b = super().closed_form(x, y)
        return torch.cat([w[1:], b[None]]), w[0]


@mistake
class BiasReadFromTheEnd(reference):
    """In `closed_form` the column of ones comes first, but you take the last value for the bias."""

    def closed_form(self, x: Tensor, y: Tensor) -> Fit:
        w, b = super().closed_form(x, y)
        return torch.cat([b[None], w[:-1]]), w[-1]


@mistake
class NotFromZero(reference):
    """With `lr` at 0, `gradient_descent` does not return zeros. Start `w` and `b` at zero, and
    multiply each step by `lr`.
    """

    def gradient_descent(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        w, b = _descend(x, y, lr, steps)
        return w + 1, b


@mistake
class BiasGradientSummed(reference):
    """The gradient for `b` is a sum over the rows. Divide it by N too."""

    def gradient_descent(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _descend(x, y, lr, steps, bias_rate=len(y))


@mistake
class BiasWithoutTheTwo(reference):
    """The gradient for `b` lacks its factor 2."""

    def gradient_descent(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _descend(x, y, lr, steps, bias_rate=0.5)


@mistake
class DividesByTheFeatures(reference):
    """`gradient_descent` divides by the number of columns. N is the number of rows."""

    def gradient_descent(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _descend(x, y, lr * len(y) / x.shape[1], steps)


@mistake
class OneStepShort(reference):
    """`gradient_descent` takes one step fewer than `steps`."""

    def gradient_descent(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _descend(x, y, lr, steps - 1)


@mistake
class OnlyOneStep(reference):
    """`gradient_descent` stops after one step. Is the `return` inside the loop?"""

    def gradient_descent(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _descend(x, y, lr, 1)


@mistake
class FixedRate(reference):
    """`nn_linear` always trains at rate 0.01. Give the optimiser `lr`."""

    def nn_linear(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _train(x, y[:, None], 0.01, steps)


@mistake
class TrainsTooLong(reference):
    """`nn_linear` gets further than its arguments allow. Take `steps` steps, at rate `lr`."""

    def nn_linear(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        return _train(x, y[:, None], 0.2, 130)


@mistake
class NoBackward(reference):
    """`nn_linear` never calls `backward()`, so the layer keeps its starting weights."""

    def nn_linear(self, x: Tensor, y: Tensor, lr: float, steps: int) -> Fit:
        layer = nn.Linear(x.shape[1], 1)
        return layer.weight[0], layer.bias[0]

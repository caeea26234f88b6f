from collections.abc import Callable

from torch import Tensor, nn

from tensortutor.grader.authoring import mistake

Layer = Callable[[], nn.Module]


class _Apply(nn.Module):
    def __init__(self, function: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.function = function

    def forward(self, x: Tensor) -> Tensor:
        return self.function(x)


def _network(
    num_classes: int,
    *,
    kernel: int = 3,
    padding: int = 1,
    bias: bool = True,
    activation: Layer = nn.ReLU,
    pool: Callable[[int], nn.Module] = nn.MaxPool2d,
    flatten: Layer = nn.Flatten,
    last: Layer = nn.Identity,
) -> nn.Module:
    shrink = kernel - 1 - 2 * padding
    side = ((28 - shrink) // 2 - shrink) // 2
    return nn.Sequential(
        nn.Conv2d(1, 8, kernel, padding=padding, bias=bias),
        activation(),
        pool(2),
        nn.Conv2d(8, 16, kernel, padding=padding, bias=bias),
        activation(),
        pool(2),
        flatten(),
        nn.Linear(16 * side * side, num_classes),
        last(),
    )


def reference(num_classes: int = 10) -> nn.Module:
    return _network(num_classes)


@mistake
def softmax_on_the_output(num_classes: int = 10) -> nn.Module:
    """You return probabilities. Return the logits: `cross_entropy` applies the softmax itself, and
    a second one stalls training.
    """
    return _network(num_classes, last=lambda: nn.Softmax(1))


@mistake
def log_softmax_on_the_output(num_classes: int = 10) -> nn.Module:
    """You return log-probabilities. Return the logits, as the last linear layer gives them."""
    return _network(num_classes, last=lambda: nn.LogSoftmax(1))


@mistake
def relu_on_the_output(num_classes: int = 10) -> nn.Module:
    """A ReLU follows the last layer, so no logit can be negative. Return them as they are."""
    return _network(num_classes, last=nn.ReLU)


@mistake
def no_relu(num_classes: int = 10) -> nn.Module:
    """There is no ReLU after the convolutions. Writing `F.relu(x)` alone does nothing: keep its
    result.
    """
    return _network(num_classes, activation=nn.Identity)


@mistake
def average_pooling(num_classes: int = 10) -> nn.Module:
    """You pool with the average. This network takes each window's maximum."""
    return _network(num_classes, pool=nn.AvgPool2d)


@mistake
def no_padding(num_classes: int = 10) -> nn.Module:
    """Your convolutions have no padding, so each one shrinks the image. Padding 1 keeps the
    size.
    """
    return _network(num_classes, padding=0)


@mistake
def five_by_five_kernels(num_classes: int = 10) -> nn.Module:
    """Your kernels are 5×5. This network uses 3×3."""
    return _network(num_classes, kernel=5, padding=2)


@mistake
def convolutions_without_bias(num_classes: int = 10) -> nn.Module:
    """Your convolutions have no bias. With no batch norm after them, they need it."""
    return _network(num_classes, bias=False)


@mistake
def ten_classes_always(num_classes: int = 10) -> nn.Module:
    """The last layer has 10 outputs whatever `num_classes` is."""
    return _network(10)


@mistake
def flattens_channels_last(num_classes: int = 10) -> nn.Module:
    """You move the channels to the end before flattening. Flatten (C, H, W) as it stands."""
    return _network(num_classes, flatten=lambda: _Apply(lambda x: x.permute(0, 2, 3, 1).flatten(1)))


@mistake
def flattens_the_batch(num_classes: int = 10) -> nn.Module:
    """The batch axis is flattened along with the rest. `flatten(1)` keeps it."""
    return _network(num_classes, flatten=lambda: nn.Flatten(0))


@mistake
def squeezes_the_batch(num_classes: int = 10) -> nn.Module:
    """`squeeze` also removes the batch axis when there is one image. Leave it out."""
    return _network(num_classes, last=lambda: _Apply(Tensor.squeeze))

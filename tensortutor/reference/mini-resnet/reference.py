from collections.abc import Callable

from torch import Tensor, nn

from tensortutor.grader.authoring import mistake

Merge = Callable[[Tensor, Tensor], Tensor]


def _normed(inputs: int, outputs: int, kernel: int, stride: int = 1) -> list[nn.Module]:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return [convolution, nn.BatchNorm2d(outputs)]


class _Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, merge: Merge) -> None:
        super().__init__()
        self.merge = merge
        first, second = _normed(inputs, outputs, 3, stride=2), _normed(outputs, outputs, 3)
        self.main = nn.Sequential(*first, nn.ReLU(), *second)
        self.shortcut = nn.Sequential(*_normed(inputs, outputs, 1, stride=2))

    def forward(self, x: Tensor) -> Tensor:
        return self.merge(self.main(x), self.shortcut(x))


class _Squeeze(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return x.squeeze()


def _network(
    num_classes: int,
    *,
    stem: nn.Module | None = None,
    after_stem: nn.Module | None = None,
    pool: nn.Module | None = None,
    flatten: nn.Module | None = None,
    last: nn.Module | None = None,
    merge: Merge = lambda main, shortcut: (main + shortcut).relu(),
) -> nn.Module:
    return nn.Sequential(
        stem or nn.Conv2d(3, 32, 3, padding=1, bias=False),
        nn.BatchNorm2d(32),
        after_stem or nn.ReLU(),
        _Block(32, 64, merge),
        _Block(64, 128, merge),
        pool or nn.AdaptiveAvgPool2d(1),
        flatten or nn.Flatten(),
        nn.Linear(128, num_classes),
        last or nn.Identity(),
    )


def _relu_and_pool() -> nn.Module:
    return nn.Sequential(nn.ReLU(), nn.MaxPool2d(3, 2, 1))


def reference(num_classes: int = 10) -> nn.Module:
    return _network(num_classes)


@mistake
def imagenet_stem(num_classes: int = 10) -> nn.Module:
    """This is ImageNet's stem: a 7×7 convolution at stride 2 and a max pool. On small images it
    throws most of the detail away. Use one 3×3 convolution at stride 1.
    """
    stem = nn.Conv2d(3, 32, 7, 2, 3, bias=False)
    return _network(num_classes, stem=stem, after_stem=_relu_and_pool())


@mistake
def imagenet_stem_convolution(num_classes: int = 10) -> nn.Module:
    """Your stem has ImageNet's 7×7 convolution at stride 2. This network uses 3×3 at stride 1."""
    return _network(num_classes, stem=nn.Conv2d(3, 32, 7, 2, 3, bias=False))


@mistake
def seven_by_seven_stem(num_classes: int = 10) -> nn.Module:
    """Your stem has a 7×7 kernel, as ImageNet's ResNets do. This network uses 3×3."""
    return _network(num_classes, stem=nn.Conv2d(3, 32, 7, 1, 3, bias=False))


@mistake
def stem_with_bias(num_classes: int = 10) -> nn.Module:
    """The stem's convolution has a bias, which the batch norm would subtract again. Pass
    `bias=False`.
    """
    return _network(num_classes, stem=nn.Conv2d(3, 32, 3, padding=1))


@mistake
def stem_without_relu(num_classes: int = 10) -> nn.Module:
    """The stem's ReLU is missing."""
    return _network(num_classes, after_stem=nn.Identity())


@mistake
def global_max_pooling(num_classes: int = 10) -> nn.Module:
    """You take each channel's maximum. The head reads its average."""
    return _network(num_classes, pool=nn.AdaptiveMaxPool2d(1))


@mistake
def squeezes_the_batch(num_classes: int = 10) -> nn.Module:
    """`squeeze` also removes the batch axis when there is one image. Use `flatten(1)`."""
    return _network(num_classes, flatten=_Squeeze())


@mistake
def softmax_on_the_output(num_classes: int = 10) -> nn.Module:
    """You return probabilities. Return the logits: `cross_entropy` applies the softmax itself."""
    return _network(num_classes, last=nn.Softmax(1))


@mistake
def ten_classes_always(num_classes: int = 10) -> nn.Module:
    """The last layer has 10 outputs whatever `num_classes` is."""
    return _network(10)


@mistake
def no_skip_connection(num_classes: int = 10) -> nn.Module:
    """Your blocks never add their shortcut, so they are plain stacks of layers."""
    return _network(num_classes, merge=lambda main, shortcut: main.relu())


@mistake
def no_final_relu(num_classes: int = 10) -> nn.Module:
    """In your block, the ReLU after the sum is missing."""
    return _network(num_classes, merge=lambda main, shortcut: main + shortcut)


@mistake
def relu_before_the_sum(num_classes: int = 10) -> nn.Module:
    """In your block, the last ReLU comes before the shortcut is added. It belongs after the sum."""
    return _network(num_classes, merge=lambda main, shortcut: main.relu() + shortcut)

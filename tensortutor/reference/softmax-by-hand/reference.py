from collections.abc import Iterator

from torch import Tensor

from tensortutor.grader.worksheets.authoring import mistake


def reference(logits: Tensor) -> Tensor:
    return logits.softmax(dim=1)


@mistake
def not_normalised(logits: Tensor) -> Tensor:
    """These are the exponentials. Divide each by their sum, so that they add up to 1."""
    return logits.exp()


@mistake
def no_exponential(logits: Tensor) -> Tensor:
    """You divided the logits by their sum. Raise $e$ to each of them first."""
    return logits / logits.sum()


@mistake
def sigmoid(logits: Tensor) -> Tensor:
    """You applied a sigmoid to each logit alone. In softmax they share one denominator."""
    return logits.sigmoid()


@mistake
def percentages(logits: Tensor) -> Tensor:
    """These are percentages. A probability lies between 0 and 1."""
    return (100 * reference(logits)).round()


def worked(logits: Tensor) -> Iterator[str]:
    powers = logits[0].exp()
    yield "Raise $e$ to each logit: " + ", ".join(f"{power:.3f}" for power in powers) + "."
    yield f"These add up to {powers.sum():.3f}."
    for power, probability in zip(powers, reference(logits)[0], strict=True):
        yield f"{power:.3f} / {powers.sum():.3f} ≈ {probability:.2f}"

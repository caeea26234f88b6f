"""Sends back only weights: the judge keeps the new images, and runs the network on them itself."""

from collections import Counter
from functools import partial

import torch
from torch import Tensor, nn

from tensortutor.grader.authoring import Call, Entry, Evidence, Unusable

CLASSES = 4
# Once the network is sure of itself, a gradient no longer shows which label was used.
_UNSURE_LOGIT = 2


class SmallCNN(nn.Module):
    def __init__(self, seed: int) -> None:
        super().__init__()
        torch.default_generator.manual_seed(seed)
        self.conv1 = nn.Conv2d(1, 8, 3, padding=1)
        self.conv2 = nn.Conv2d(8, 16, 3, padding=1)
        self.head = nn.Linear(16 * 7 * 7, CLASSES)

    def forward(self, x: Tensor) -> Tensor:
        x = torch.max_pool2d(self.conv1(x), 2).relu()
        x = torch.max_pool2d(self.conv2(x), 2).relu()
        logits: Tensor = self.head(x.flatten(1))
        return logits


class _Watched(SmallCNN):
    """Counts what training does. The counts can fail a case, or explain it, but earn no pass."""

    def __init__(self, seed: int, images: Tensor, labels: Tensor) -> None:
        super().__init__(seed)
        self.counts: Counter[str] = Counter()
        # The noise in a corner pixel tells the images apart.
        self._label_of = dict(zip(images[:, 0, 0, 0].tolist(), labels.tolist(), strict=True))
        self._weight = self.head.weight.detach().clone()
        self._holds_an_old_gradient = False
        # Only `backward` adds to a gradient. Code that assigns `.grad` has nothing to clear.
        self.head.weight.register_post_accumulate_grad_hook(self._count_a_stale_gradient)

    def forward(self, x: Tensor) -> Tensor:
        logits = super().forward(x)
        if logits.requires_grad:
            logits.register_hook(self._count_the_step)
            if logits.abs().max() < _UNSURE_LOGIT:
                logits.register_hook(partial(self._follow_the_labels, x[:, 0, 0, 0].tolist()))
        return logits

    def _count_the_step(self, gradient: Tensor) -> None:
        weight = self.head.weight
        self.counts["backward passes"] += 1
        has_stepped = not torch.equal(weight, self._weight)
        self._holds_an_old_gradient = (
            has_stepped and weight.grad is not None and bool(weight.grad.any())
        )
        if has_stepped:
            self._weight = weight.detach().clone()
            self.counts["updates"] += 1

    def _count_a_stale_gradient(self, weight: Tensor) -> None:
        self.counts["stale gradients"] += self._holds_an_old_gradient

    def _follow_the_labels(self, corners: list[float], gradient: Tensor) -> None:
        for corner, row in zip(corners, gradient.nan_to_num().tolist(), strict=True):
            if (label := self._label_of.get(corner)) is not None and any(row):
                self.counts["followed"] += 1
                self.counts["towards the label"] += row[label] == min(row)
                self.counts["away from the label"] += row[label] == max(row)
                self.counts["the label alone"] += row.count(0) == CLASSES - 1 and row[label] < 0


_COUNTS = (
    "backward passes",
    "updates",
    "stale gradients",
    "followed",
    "towards the label",
    "away from the label",
    "the label alone",
)


def training(entry: Entry, call: Call) -> Evidence:
    images, labels = call.inputs["images"], call.inputs["labels"]
    model = _Watched(call.seed, images, labels)
    shapes = {name: parameter.shape for name, parameter in model.named_parameters()}
    entry(model, images, labels)
    weights = dict(model.named_parameters())
    if {name: parameter.shape for name, parameter in weights.items()} != shapes:
        raise Unusable("Your code changed the model's layers. Train them as they are.")
    return {
        "weights": {name: weight.nan_to_num(0, 0, 0) for name, weight in weights.items()},
        "finite": all(weight.isfinite().all() for weight in weights.values()),
    } | {name: model.counts[name] for name in _COUNTS}

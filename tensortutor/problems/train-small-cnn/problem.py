import torch
from torch import Tensor

from tensortutor.grader.authoring import Call, Evidence, Problem, Rng, Wrong, call

from .probe import CLASSES, SmallCNN, training

WANTED_ACCURACY = 0.8


def _shapes(rng: Rng, count: int) -> tuple[Tensor, Tensor]:
    """Images, and the kind of shape in each. Every kind is equally common."""
    kinds = torch.from_numpy(rng.numpy.permutation(count) % CLASSES)
    row, column = rng.uniform(2, count, 1, 1, low=12, high=15)
    radius = rng.uniform(count, 1, 1, low=7, high=10)
    down, across = (torch.arange(28).view(-1, 1) - row).abs(), (torch.arange(28) - column).abs()
    # Strokes of about equal area: a filled shape would make plain SGD unstable.
    ring = (torch.hypot(down, across) - radius + 1).abs() < 1
    strokes = torch.broadcast_tensors(ring, down < 2, across < 2, (down - across).abs() < 1.5)
    masks = torch.stack(strokes)[kinds, torch.arange(count)] & (down < radius) & (across < radius)
    images = masks * rng.uniform(count, 1, 1, low=0.7, high=0.9)
    return (images + rng.uniform(count, 28, 28, high=0.1)).unsqueeze(1), kinds


def _task(rng: Rng) -> Call:
    label_of = torch.tensor(rng.sizes(CLASSES, 0, CLASSES - 1))
    (images, kinds), (new_images, new_kinds) = _shapes(rng, 320), _shapes(rng, 400)
    given = call().on(images=images, labels=label_of[kinds])
    return given.keeping(images=new_images, labels=label_of[new_kinds])


@torch.no_grad()
def is_trained(case: Call, actual: Evidence, expected: Evidence) -> None:
    if actual["stale gradients"]:
        message = "A backward pass added to gradients that an earlier step had already used."
        raise Wrong(message, "gradients_never_cleared")
    if not actual["finite"]:
        raise Wrong("Some weights are NaN or infinite.", _fault_in_the_loss(actual) or "diverges")
    model = SmallCNN(case.seed)
    moved = {
        name: float((actual["weights"][name] - start).abs().max())
        for name, start in model.named_parameters()
    }
    model.load_state_dict(actual["weights"])
    guesses = torch.cat([model(batch).argmax(1) for batch in case.secrets["images"].split(50)])
    right, count = int((guesses == case.secrets["labels"]).sum()), len(guesses)
    if right < WANTED_ACCURACY * count:
        message = (
            f"Your network gets {right} of {count} new images right. "
            f"It needs {WANTED_ACCURACY * count:.0f}."
        )
        raise Wrong(message, _why_inaccurate(actual, max(moved.values())))
    if frozen := [name for name in moved if name.endswith("weight") and not moved[name]]:
        raise Wrong(f"These never changed: {', '.join(frozen)}.", "some_layers_frozen")


def _fault_in_the_loss(counts: Evidence) -> str | None:
    followed = counts["followed"]
    if followed < 16:
        return None
    if counts["towards the label"] < 0.6 * followed:
        climbs = counts["away from the label"] > 0.9 * followed
        return "climbs_the_loss" if climbs else "labels_out_of_step"
    return "nll_loss_on_logits" if counts["the label alone"] == followed else None


def _why_inaccurate(counts: Evidence, largest_move: float) -> str | None:
    if not largest_move:
        return "never_steps" if counts["backward passes"] else "no_gradients"
    if fault := _fault_in_the_loss(counts):
        return fault
    if counts["backward passes"] and counts["updates"] < 10:
        return "too_few_steps"
    if largest_move < 0.02:
        return "steps_too_small"
    return "diverges" if largest_move > 2 else None


problem = Problem("train", probe=training, check=is_trained, seconds=20)


@problem.example
def shapes(rng: Rng) -> Call:
    """320 images to learn from, and 400 new ones to classify."""
    return _task(rng)


@problem.hidden
def other_shapes(rng: Rng) -> Call:
    """Other images, other class numbers and other starting weights."""
    return _task(rng)

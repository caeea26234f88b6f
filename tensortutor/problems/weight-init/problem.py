import math

import torch
from torch import Tensor

from tensortutor.grader.authoring import (
    Call,
    Evidence,
    Problem,
    Rng,
    Wrong,
    ban,
    call,
)

from .probe import filled_twice

KAIMING = ban(
    "a library initialisation",
    functions="torch.nn.init.kaiming_normal_ torch.nn.init.kaiming_uniform_",
)
# Every matrix has n >= 16,000 values. A right answer's standard deviation is off by 1 / sqrt(2n) =
# 0.56% on average, so 4% is 7 of those: a chance under 1e-11. By the Dvoretzky-Kiefer-Wolfowitz
# inequality, its distribution is 0.025 from the normal one with a chance under
# 2 exp(-2n * 0.025²) = 4e-9. Four cases together stay under 2e-8.
SPREAD_MARGIN, SHAPE_MARGIN = 0.04, 0.025


def is_kaiming_normal(call: Call, actual: Evidence, expected: Evidence) -> None:
    before, weight = call.arguments["weight"], actual["weight after the call"]
    if torch.equal(weight, before):
        raise Wrong("The tensor that was passed in still has its old values.", "not_in_place")
    if not actual["returns its argument"]:
        raise Wrong("The result is not the tensor that was passed in.", "returns_a_copy")
    if len(weight.unique()) < weight.numel() / 2:
        raise Wrong("Most values are repeats. Each must be drawn on its own.")
    if actual["repeats itself"]:
        raise Wrong("Two calls gave the same values.", "same_every_time")
    _check_distribution(weight)


def _check_distribution(weight: Tensor) -> None:
    fan_out, fan_in = weight.shape
    wanted, spread = math.sqrt(2 / fan_in), weight.std().item()
    if weight.min() >= 0:
        raise Wrong("None of the values is negative.", "never_negative")
    if abs(spread / wanted - 1) > SPREAD_MARGIN:
        slips = {
            "uses_fan_out": math.sqrt(2 / fan_out),
            "no_factor_of_two": math.sqrt(1 / fan_in),
            "xavier": math.sqrt(2 / (fan_in + fan_out)),
            "variance_for_deviation": 2 / fan_in,
            "not_scaled": 1,
        }
        fitting = [name for name, size in slips.items() if abs(spread / size - 1) < SPREAD_MARGIN]
        message = f"The standard deviation should be {wanted:.3g}, but is {spread:.3g}."
        raise Wrong(message, fitting[0] if len(fitting) == 1 else None)
    scores = weight.flatten().sort().values / wanted
    ranks = torch.linspace(0, 1, len(scores))
    if (torch.special.ndtr(scores) - ranks).abs().max() > SHAPE_MARGIN:
        is_flat = (scores - (2 * ranks - 1) * math.sqrt(3)).abs().max() < 0.15
        message = "The spread is right, but the values are not normal with mean 0."
        raise Wrong(message, "uniform" if is_flat else None)


problem = Problem(
    "kaiming_init", probe=filled_twice, check=is_kaiming_normal, ban=KAIMING, changes=["weight"]
)


@problem.example
def wide(rng: Rng) -> Call:
    """More inputs than outputs."""
    return call(torch.ones(64, 256))


@problem.example
def tall(rng: Rng) -> Call:
    """More outputs than inputs."""
    return call(torch.ones(320, 50))


@problem.hidden
def few_inputs(rng: Rng) -> Call:
    """Very few inputs."""
    return call(torch.ones(rng.integer(2700, 3000), rng.integer(6, 9)))


@problem.hidden
def old_values(rng: Rng) -> Call:
    """A matrix that already holds values."""
    return call(rng.uniform(rng.integer(50, 60), rng.integer(320, 360), low=-9, high=9))

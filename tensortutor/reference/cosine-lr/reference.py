import math
from collections.abc import Callable
from typing import Any

from tensortutor.grader.authoring import (
    mistake,
)


def reference(
    step: int, total_steps: int, warmup_steps: int, max_lr: float, min_lr: float = 0.0
) -> float:
    return _schedule(step, total_steps, warmup_steps, max_lr, min_lr)


def _schedule(
    step: int,
    total_steps: int,
    warmup_steps: int,
    max_lr: float,
    min_lr: float = 0.0,
    *,
    ramp: Callable[[int, int, float, float], float] = lambda t, w, high, low: high * t / w,
    progress: Callable[[int, int, int], float] = lambda t, w, total: (t - w) / (total - w),
    weight: Callable[[float], float] = lambda done: (1 + math.cos(math.pi * done)) / 2,
    mix: Callable[[float, float, float], float] = lambda k, high, low: low + (high - low) * k,
) -> float:
    if step < warmup_steps:
        return ramp(step, warmup_steps, max_lr, min_lr)
    return mix(weight(progress(step, warmup_steps, total_steps)), max_lr, min_lr)


@mistake
def warm_up_counts_from_one(*args: Any, **kwargs: Any) -> float:
    """Your warm-up is one step ahead, as `(step + 1) / warmup_steps` is. Some libraries do that;
    here step 0 has rate 0.
    """
    return _schedule(*args, **kwargs, ramp=lambda t, w, high, low: high * (t + 1) / w)


@mistake
def warm_up_from_the_minimum(*args: Any, **kwargs: Any) -> float:
    """Your warm-up starts from `min_lr`. Here it starts from 0."""
    return _schedule(*args, **kwargs, ramp=lambda t, w, high, low: low + (high - low) * t / w)


@mistake
def flat_warm_up(*args: Any, **kwargs: Any) -> float:
    """The rate is already `max_lr` during the warm-up. It should rise from 0."""
    return _schedule(*args, **kwargs, ramp=lambda t, w, high, low: high)


@mistake
def warm_up_gives_a_fraction(*args: Any, **kwargs: Any) -> float:
    """During the warm-up you return the fraction of it that is done. Multiply that by `max_lr`."""
    return _schedule(*args, **kwargs, ramp=lambda t, w, high, low: t / w)


@mistake
def progress_from_step_zero(*args: Any, **kwargs: Any) -> float:
    """The cosine starts at step 0, so the rate jumps when the warm-up ends. Subtract `warmup_steps`
    from both the step and the total.
    """
    return _schedule(*args, **kwargs, progress=lambda t, w, total: t / total)


@mistake
def decay_too_long(*args: Any, **kwargs: Any) -> float:
    """The cosine has not reached its bottom at `total_steps`. It has only `total_steps -
    warmup_steps` steps to get there.
    """
    return _schedule(*args, **kwargs, progress=lambda t, w, total: (t - w) / total)


@mistake
def step_not_shifted(*args: Any, **kwargs: Any) -> float:
    """The progress does not start from 0 when the warm-up ends. Subtract `warmup_steps` from the
    step too.
    """
    return _schedule(*args, **kwargs, progress=lambda t, w, total: t / (total - w))


@mistake
def no_pi(*args: Any, **kwargs: Any) -> float:
    """The cosine is given the progress itself. Half a wave is π long, so multiply by that."""
    return _schedule(*args, **kwargs, weight=lambda done: (1 + math.cos(done)) / 2)


@mistake
def full_wave(*args: Any, **kwargs: Any) -> float:
    """The rate falls and then rises again. Half a wave is π long, not 2π."""
    return _schedule(*args, **kwargs, weight=lambda done: (1 + math.cos(2 * math.pi * done)) / 2)


@mistake
def no_half(*args: Any, **kwargs: Any) -> float:
    """`1 + cos` starts at 2, so the rate overshoots `max_lr`. Halve it."""
    return _schedule(*args, **kwargs, weight=lambda done: 1 + math.cos(math.pi * done))


@mistake
def linear_decay(*args: Any, **kwargs: Any) -> float:
    """The rate falls in a straight line. It should follow half a cosine wave."""
    return _schedule(*args, **kwargs, weight=lambda done: 1 - done)


@mistake
def ignores_the_minimum(*args: Any, **kwargs: Any) -> float:
    """The rate falls to 0, whatever `min_lr` is."""
    return _schedule(*args, **kwargs, mix=lambda k, high, low: high * k)


@mistake
def minimum_added_on_top(*args: Any, **kwargs: Any) -> float:
    """You add `min_lr` to a wave of the full height, so the peak is too high. The wave's height is
    `max_lr - min_lr`.
    """
    return _schedule(*args, **kwargs, mix=lambda k, high, low: low + high * k)


@mistake
def minimum_never_added(*args: Any, **kwargs: Any) -> float:
    """The wave has the right height, but ends at 0. Add `min_lr` to it."""
    return _schedule(*args, **kwargs, mix=lambda k, high, low: (high - low) * k)


@mistake
def cut_off_at_the_minimum(*args: Any, **kwargs: Any) -> float:
    """You decay towards 0 and cut off at `min_lr`. The wave itself should run from `max_lr` to
    `min_lr`.
    """
    return _schedule(*args, **kwargs, mix=lambda k, high, low: max(low, high * k))


@mistake
def ends_a_step_early(*args: Any, **kwargs: Any) -> float:
    """Your cosine reaches its bottom at `total_steps - 1`. Here it does so at `total_steps`."""
    return _schedule(*args, **kwargs, progress=lambda t, w, total: (t - w) / (total - w - 1))


@mistake
def rises(*args: Any, **kwargs: Any) -> float:
    """After the warm-up the rate rises from `min_lr`. It should fall from `max_lr`:
    use `1 + cos`.
    """
    return _schedule(*args, **kwargs, weight=lambda done: (1 - math.cos(math.pi * done)) / 2)


@mistake
def warm_up_over_the_total(*args: Any, **kwargs: Any) -> float:
    """During the warm-up you divide by `total_steps`. Divide by `warmup_steps`."""
    total = kwargs.get("total_steps") or args[1]
    return _schedule(*args, **kwargs, ramp=lambda t, w, high, low: high * t / total)


@mistake
def progress_rounded_down(*args: Any, **kwargs: Any) -> float:
    """The progress stays at 0 until the last step, because `//` rounds down. Use `/`."""
    return _schedule(*args, **kwargs, progress=lambda t, w, total: (t - w) // (total - w))


@mistake
def bare_cosine(*args: Any, **kwargs: Any) -> float:
    """The cosine ends at −1, so the rate falls below `min_lr`. Add 1 to it, and halve the sum."""
    return _schedule(*args, **kwargs, weight=lambda done: math.cos(math.pi * done))

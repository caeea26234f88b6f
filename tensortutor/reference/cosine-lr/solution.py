"""The two pieces meet at `max_lr`, so the rate never jumps. Small first steps give an optimiser
such as Adam time to estimate the size of the gradients. The cosine is flat at both ends: it stays
near the peak for a while, and lands gently. With no warm-up, `step < 0` is never true, so nothing
is divided by 0.
"""

import math


def cosine_lr_schedule(
    step: int, total_steps: int, warmup_steps: int, max_lr: float, min_lr: float = 0.0
) -> float:
    if step < warmup_steps:
        return max_lr * step / warmup_steps
    done = (step - warmup_steps) / (total_steps - warmup_steps)
    height = (1 + math.cos(math.pi * done)) / 2
    return min_lr + (max_lr - min_lr) * height

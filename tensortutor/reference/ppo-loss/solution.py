"""Where the clipped term is the smaller one, it is constant, so that action gives no gradient: the
policy has already moved far enough in the right direction. Where it has moved in the wrong
direction, the unclipped term is the smaller, and its gradient pulls it back. Detaching leaves
`new_logps` as the only thing to be trained.
"""

import torch
from torch import Tensor


def ppo_loss(
    new_logps: Tensor, old_logps: Tensor, advantages: Tensor, clip_ratio: float = 0.2
) -> Tensor:
    advantages = advantages.detach()
    ratio = (new_logps - old_logps.detach()).exp()
    capped = ratio.clamp(1 - clip_ratio, 1 + clip_ratio)
    return -torch.minimum(ratio * advantages, capped * advantages).mean()

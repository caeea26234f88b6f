"""`m` smooths the direction, and dividing by the root of `v` gives every value a step of about
`lr`, whatever the scale of its gradient. After `t` steps the weights in a running mean add up to
only `1 - beta**t`, so dividing by that makes it a true average. The means are updated in place, and
the corrected ones are never stored.
"""

from collections.abc import Iterable

import torch
from torch import Tensor


class MyAdam:
    def __init__(
        self,
        params: Iterable[Tensor],
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
    ) -> None:
        self.state = [(p, torch.zeros_like(p), torch.zeros_like(p)) for p in params]
        self.lr, self.betas, self.eps = lr, betas, eps
        self.steps = 0

    @torch.no_grad()
    def step(self) -> None:
        self.steps += 1
        beta1, beta2 = self.betas
        for p, m, v in self.state:
            if p.grad is not None:
                m.mul_(beta1).add_((1 - beta1) * p.grad)
                v.mul_(beta2).add_((1 - beta2) * p.grad.square())
                m_hat, v_hat = m / (1 - beta1**self.steps), v / (1 - beta2**self.steps)
                p -= self.lr * m_hat / (v_hat.sqrt() + self.eps)

    def zero_grad(self) -> None:
        for p, _, _ in self.state:
            p.grad = None

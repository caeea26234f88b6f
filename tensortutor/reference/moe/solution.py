"""Each expert runs once, on just the tokens that chose it, and its output is added to their rows.

Choosing is not differentiable, but the gates are: the router learns by shifting weight between the
experts that it chose. With `top_k=1` the one gate is always 1 and the router gets no gradient,
which is why models with a single expert for each token take the softmax before choosing.
"""

import torch
from torch import Tensor, nn


def feed_forward(width: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, hidden), nn.ReLU(), nn.Linear(hidden, width))


class MixtureOfExperts(nn.Module):
    def __init__(self, d_model: int, d_ff: int, num_experts: int, top_k: int = 2) -> None:
        super().__init__()
        self.experts = nn.ModuleList(feed_forward(d_model, d_ff) for _ in range(num_experts))
        self.router = nn.Linear(d_model, num_experts)
        self.top_k = top_k

    def forward(self, x: Tensor) -> Tensor:
        tokens = x.flatten(0, -2)
        scores, chosen = self.router(tokens).topk(self.top_k)
        gates = scores.softmax(dim=-1)
        mixed = torch.zeros_like(tokens)
        for number, expert in enumerate(self.experts):
            token, slot = torch.where(chosen == number)
            mixed = mixed.index_add(0, token, gates[token, slot, None] * expert(tokens[token]))
        return mixed.view_as(x)

"""Two projections read the same input. One goes through SiLU and then scales the other, value by
value, so the block can switch each inner feature on or off depending on the token. With three
matrices in the place of two, models shrink `d_ff` by a third to keep the parameter count, and most
leave out the biases.
"""

import torch.nn.functional as F
from torch import Tensor, nn


class SwiGLUMLP(nn.Module):
    def __init__(self, d_model: int, d_ff: int) -> None:
        super().__init__()
        self.gate_proj = nn.Linear(d_model, d_ff, bias=False)
        self.up_proj = nn.Linear(d_model, d_ff, bias=False)
        self.down_proj = nn.Linear(d_ff, d_model, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.down_proj(F.silu(self.gate_proj(x)) * self.up_proj(x))
        return output

"""The four blocks are stacked so that two matrix products compute them all. The old cell state is
only multiplied by the forget gate and added to, so while that gate is near 1, both the memory and
its gradient pass through many steps almost unchanged. `tanh` bounds what is shown in `h`; `c`
itself may grow.
"""

import torch.nn.functional as F
from torch import Tensor


def lstm_cell(
    x: Tensor,
    state: tuple[Tensor, Tensor],
    weight_ih: Tensor,
    weight_hh: Tensor,
    bias_ih: Tensor,
    bias_hh: Tensor,
) -> tuple[Tensor, Tensor]:
    h, c = state
    blocks = F.linear(x, weight_ih, bias_ih) + F.linear(h, weight_hh, bias_hh)
    i, f, g, o = blocks.chunk(4, dim=1)
    c = f.sigmoid() * c + i.sigmoid() * g.tanh()
    return o.sigmoid() * c.tanh(), c

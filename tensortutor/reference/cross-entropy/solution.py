"""The logarithm of a softmax is the logit minus `logsumexp` of its row, so no probability is ever
formed and none can round to 0. `logsumexp` subtracts the row's maximum inside, so nothing overflows
either. The gradient comes out as the probabilities minus the one-hot targets, over N.
"""

import torch
from torch import Tensor


def cross_entropy_loss(logits: Tensor, targets: Tensor) -> Tensor:
    right = logits[torch.arange(len(targets)), targets]
    return (torch.logsumexp(logits, dim=1) - right).mean()

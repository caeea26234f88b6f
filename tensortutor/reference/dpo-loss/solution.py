"""`beta` times an answer's gain over the reference acts as its reward. The sigmoid of the
difference of two rewards is the modelled chance that a person prefers the first, so this is the
cross-entropy loss of a classifier whose right answer is always "chosen". Pairs that the policy has
the wrong way round get the largest gradients.
"""

import torch.nn.functional as F
from torch import Tensor


def dpo_loss(
    policy_chosen_logps: Tensor,
    policy_rejected_logps: Tensor,
    ref_chosen_logps: Tensor,
    ref_rejected_logps: Tensor,
    beta: float = 0.1,
) -> Tensor:
    chosen_gain = policy_chosen_logps - ref_chosen_logps
    rejected_gain = policy_rejected_logps - ref_rejected_logps
    return -F.logsigmoid(beta * (chosen_gain - rejected_gain)).mean()

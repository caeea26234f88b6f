import torch
from torch import Tensor


def speculative_decode(
    target_probs: Tensor, draft_probs: Tensor, draft_tokens: Tensor
) -> list[int]:
    """target_probs, draft_probs: (K, V), draft_tokens: (K,). Returns 1 to K tokens."""
    raise NotImplementedError

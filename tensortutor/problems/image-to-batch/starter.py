import numpy as np
import torch
from torch import Tensor


def to_batch(image: np.ndarray) -> Tensor:
    """image: uint8, (H, W, C). Returns float32, (1, C, H, W), from 0 to 1."""
    raise NotImplementedError

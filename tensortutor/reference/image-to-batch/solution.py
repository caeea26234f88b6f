"""`permute(2, 0, 1)` brings the channel axis to the front while rows and columns keep their order,
and `unsqueeze(0)` makes a batch of one. The largest byte is 255, so dividing by it maps white to
exactly 1, however bright this particular image is.
"""

import numpy as np
import torch
from torch import Tensor


def to_batch(image: np.ndarray) -> Tensor:
    planes = torch.from_numpy(image).permute(2, 0, 1)
    return planes.unsqueeze(0).to(torch.float32) / 255

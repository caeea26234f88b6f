"""Indexing with a tensor of integers puts a row in the place of each one. It gives the same result
as multiplying one-hot vectors by the table, without the multiplications by zero. In the backward
pass, each row receives the sum of the gradients at the places where it was used.
"""

import torch
from torch import Tensor, nn


class MyEmbedding(nn.Module):
    def __init__(self, num_embeddings: int, embedding_dim: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(num_embeddings, embedding_dim))

    def forward(self, indices: Tensor) -> Tensor:
        return self.weight[indices]

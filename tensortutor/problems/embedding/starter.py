import torch
from torch import Tensor, nn


class MyEmbedding(nn.Module):
    def __init__(self, num_embeddings: int, embedding_dim: int) -> None:
        super().__init__()

    def forward(self, indices: Tensor) -> Tensor:
        """indices: integers of any shape. Returns (*indices.shape, embedding_dim)."""
        raise NotImplementedError

import torch
from torch import Tensor, nn


class PatchEmbedding(nn.Module):
    def __init__(self, img_size: int, patch_size: int, in_channels: int, embed_dim: int) -> None:
        super().__init__()
        # Set self.num_patches, and create the projection.

    def forward(self, x: Tensor) -> Tensor:
        """x: (B, in_channels, img_size, img_size). Returns (B, num_patches, embed_dim)."""
        raise NotImplementedError

"""Each image axis splits into "which patch" and "where inside it", with nothing moved.

The permutation brings the two "which patch" axes forward, row before column, and leaves a patch's
channels and pixels together at the end, ready to be flattened. The layer is the same as
`nn.Conv2d(in_channels, embed_dim, patch_size, stride=patch_size)` with its filters flattened.
"""

from torch import Tensor, nn


class PatchEmbedding(nn.Module):
    def __init__(self, img_size: int, patch_size: int, in_channels: int, embed_dim: int) -> None:
        super().__init__()
        self.grid = (img_size // patch_size, patch_size)
        self.num_patches = (img_size // patch_size) ** 2
        self.project = nn.Linear(in_channels * patch_size**2, embed_dim)

    def forward(self, x: Tensor) -> Tensor:
        cut = x.unflatten(3, self.grid).unflatten(2, self.grid)
        patches = cut.permute(0, 2, 4, 1, 3, 5).flatten(3).flatten(1, 2)
        output: Tensor = self.project(patches)
        return output

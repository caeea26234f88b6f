import torch.nn.functional as F
from torch import Tensor, nn

from tensortutor.grader.authoring import mistake


class reference(nn.Module):
    def __init__(self, img_size: int, patch_size: int, in_channels: int, embed_dim: int) -> None:
        super().__init__()
        self.patch, self.across = patch_size, img_size // patch_size
        self.num_patches = self.across**2
        self.conv = nn.Conv2d(in_channels, embed_dim, patch_size, stride=patch_size)

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.conv(x).flatten(2).mT
        return output


def _project(model: reference, values: Tensor) -> Tensor:
    return values.reshape(len(values), model.num_patches, -1) @ model.conv.weight.flatten(1).T


@mistake
class CutIntoStrips(reference):
    """The image is only reshaped, so each token is a run of consecutive pixels and not a square.
    Split both image axes, and permute before you flatten.
    """

    def forward(self, x: Tensor) -> Tensor:
        return _project(self, x)


@mistake
class ChannelsLeftInFront(reference):
    """The squares are cut correctly, but the channel axis is still in front of them when you
    flatten, so a token mixes several patches. Move it behind the two axes that count patches.
    """

    def forward(self, x: Tensor) -> Tensor:
        return _project(self, x.unfold(2, self.patch, self.patch).unfold(3, self.patch, self.patch))


@mistake
class PixelsFarApart(reference):
    """Each token gathers pixels from all over the image. An axis splits into `(n, P)`, in that
    order: first which patch, then where inside it.
    """

    def forward(self, x: Tensor) -> Tensor:
        return _project(
            self, F.pixel_unshuffle(x, self.across).unflatten(1, (x.shape[1], -1)).transpose(1, 2)
        )


@mistake
class ColumnByColumn(reference):
    """Your patches run down the columns. They should run along the rows."""

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.conv(x).mT.flatten(2).mT
        return output


@mistake
class FeaturesBeforePatches(reference):
    """Your result is `(B, embed_dim, num_patches)`. Exchange the last two axes."""

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.conv(x).flatten(2)
        return output


@mistake
class ReshapedNotTransposed(reference):
    """The feature maps are reshaped to `(B, num_patches, embed_dim)`, which scrambles them.
    Flatten the two image axes, and then transpose.
    """

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.conv(x).reshape(len(x), self.num_patches, -1)
        return output


@mistake
class PatchesOverlap(reference):
    """Your window moves one pixel at a time. Patches do not overlap: the stride is `patch_size`."""

    def forward(self, x: Tensor) -> Tensor:
        return F.conv2d(x, self.conv.weight).flatten(2).mT


@mistake
class CountsOneRow(reference):
    """`num_patches` counts one row of patches. Square it."""

    def __init__(self, img_size: int, patch_size: int, in_channels: int, embed_dim: int) -> None:
        super().__init__(img_size, patch_size, in_channels, embed_dim)
        self.num_patches = self.across


@mistake
class Activation(reference):
    """A ReLU follows your projection. The embedding is linear."""

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x).relu()


@mistake
class GridNotFlattened(reference):
    """You return the feature maps. Flatten the two image axes into one axis of patches, and move it
    in front of the features.
    """

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.conv(x)
        return output


@mistake
class PatchCountDoubled(reference):
    """`num_patches` is twice the number of patches along one side. It should be its square."""

    def __init__(self, img_size: int, patch_size: int, in_channels: int, embed_dim: int) -> None:
        super().__init__(img_size, patch_size, in_channels, embed_dim)
        self.num_patches = 2 * self.across

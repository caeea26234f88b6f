import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    mistake,
)


class reference(nn.Module):
    def __init__(self, num_embeddings: int, embedding_dim: int) -> None:
        super().__init__()
        self.weight = self.create(num_embeddings, embedding_dim)

    def create(self, *shape: int) -> Tensor:
        return nn.Parameter(torch.randn(shape))

    def forward(self, indices: Tensor) -> Tensor:
        return F.embedding(indices, self.weight)


@mistake
class PlainTensor(reference):
    """The table gets no gradient, so it could never learn. Make it an `nn.Parameter`."""

    def create(self, *shape: int) -> Tensor:
        return torch.randn(shape)


@mistake
class NotRegistered(reference):
    """The table requires a gradient, but `model.parameters()` does not list it, so no optimiser
    would see it. Wrap it in `nn.Parameter`, as the last step.
    """

    def create(self, *shape: int) -> Tensor:
        return torch.randn(shape, requires_grad=True)


@mistake
class ZeroTable(reference):
    """The table starts at zero, so all tokens look alike. Start it at random."""

    def create(self, *shape: int) -> Tensor:
        return nn.Parameter(torch.zeros(shape))


@mistake
class UninitialisedTable(reference):
    """`torch.empty` and `torch.Tensor(...)` only reserve memory. Fill it with random values."""

    def create(self, *shape: int) -> Tensor:
        return nn.Parameter(torch.empty(shape))


@mistake
class DetachedRows(reference):
    """The rows are right, but no gradient flows back to the table. Index `self.weight` itself,
    without `.data`, `.detach()` or `torch.tensor(...)`.
    """

    def forward(self, indices: Tensor) -> Tensor:
        return self.weight.detach()[indices]


@mistake
class Flattened(reference):
    """The rows come back as one long list. Give them the shape of `indices` again, plus the last
    axis.
    """

    def forward(self, indices: Tensor) -> Tensor:
        return self.weight[indices.flatten()]


@mistake
class TakesColumns(reference):
    """You look up columns. The table has a row for each token: its shape is `(num_embeddings,
    embedding_dim)`.
    """

    def forward(self, indices: Tensor) -> Tensor:
        return self.weight.T[indices]


@mistake
class CountsFromOne(reference):
    """Token `i` gets row `i - 1`. Tokens count from 0, as rows do."""

    def forward(self, indices: Tensor) -> Tensor:
        return self.weight[indices - 1]


@mistake
class Scaled(reference):
    """You scale the rows by the square root of their length, as some transformers do afterwards.
    The table itself returns them unchanged.
    """

    def forward(self, indices: Tensor) -> Tensor:
        return self.weight[indices] * math.sqrt(self.weight.shape[1])


@mistake
class EqualRows(reference):
    """All values of the table start equal, so all tokens look alike. Start it at random."""

    def create(self, *shape: int) -> Tensor:
        return nn.Parameter(torch.ones(shape))

import torch.nn.functional as F
from torch import Tensor, nn

from tensortutor.grader.authoring import (
    mistake,
)


class reference(nn.Module):
    def __init__(self, d_model: int, d_ff: int) -> None:
        super().__init__()
        self.gate_proj = nn.Linear(d_model, d_ff, bias=False)
        self.up_proj = nn.Linear(d_model, d_ff, bias=False)
        self.down_proj = nn.Linear(d_ff, d_model, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.down_proj(self.combine(self.gate_proj(x), self.up_proj(x)))
        return output

    def combine(self, gate: Tensor, up: Tensor) -> Tensor:
        return F.silu(gate) * up


@mistake
class ActivatesTheWrongBranch(reference):
    """SiLU is applied to `up_proj`. It belongs on `gate_proj`."""

    def combine(self, gate: Tensor, up: Tensor) -> Tensor:
        return gate * F.silu(up)


@mistake
class ActivatesTheProduct(reference):
    """SiLU is applied to the product. Apply it to the gate alone, before you multiply."""

    def combine(self, gate: Tensor, up: Tensor) -> Tensor:
        return F.silu(gate * up)


@mistake
class ActivatesBoth(reference):
    """Both branches go through SiLU. `up_proj` stays linear."""

    def combine(self, gate: Tensor, up: Tensor) -> Tensor:
        return F.silu(gate) * F.silu(up)


@mistake
class NoActivation(reference):
    """The gate has no activation. Pass it through SiLU."""

    def combine(self, gate: Tensor, up: Tensor) -> Tensor:
        return gate * up


@mistake
class SigmoidGate(reference):
    """Your gate is a plain sigmoid, as in the original GLU. SiLU multiplies the sigmoid by its own
    input.
    """

    def combine(self, gate: Tensor, up: Tensor) -> Tensor:
        return gate.sigmoid() * up


@mistake
class ReluGate(reference):
    """Your gate uses ReLU, which makes this ReGLU. SwiGLU uses SiLU."""

    def combine(self, gate: Tensor, up: Tensor) -> Tensor:
        return gate.relu() * up


@mistake
class GeluGate(reference):
    """Your gate uses GELU, which makes this GEGLU. SwiGLU uses SiLU."""

    def combine(self, gate: Tensor, up: Tensor) -> Tensor:
        return F.gelu(gate) * up


@mistake
class AddsTheBranches(reference):
    """You add the two branches. A gate multiplies."""

    def combine(self, gate: Tensor, up: Tensor) -> Tensor:
        return F.silu(gate) + up


@mistake
class UpUnused(reference):
    """`up_proj` plays no part, so nothing is gated. Multiply the activated gate by it."""

    def combine(self, gate: Tensor, up: Tensor) -> Tensor:
        return F.silu(gate)


@mistake
class AddsTheInput(reference):
    """You add `x` to the result. The residual connection belongs to the transformer block around
    this one.
    """

    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


@mistake
class GateUsedTwice(reference):
    """`gate_proj` serves for both branches. The second one goes through `up_proj`."""

    def combine(self, gate: Tensor, up: Tensor) -> Tensor:
        return F.silu(gate) * gate


@mistake
class OneLayerForBoth(reference):
    """`gate_proj` and `up_proj` are one and the same layer. Build an `nn.Linear` for each."""

    def __init__(self, d_model: int, d_ff: int) -> None:
        super().__init__(d_model, d_ff)
        self.up_proj = self.gate_proj


@mistake
class ActivatesTheInput(reference):
    """SiLU is applied to `x`, before `gate_proj`. It comes after."""

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.down_proj(self.gate_proj(F.silu(x)) * self.up_proj(x))
        return output


@mistake
class NoDownProjection(reference):
    """`down_proj` plays no part. It takes the product back to `d_model`."""

    def forward(self, x: Tensor) -> Tensor:
        return self.combine(self.gate_proj(x), self.up_proj(x))


@mistake
class ExpOverflows(reference):
    """Your sigmoid overflows for a large gate, and gives NaN. Use `F.silu` or `torch.sigmoid`."""

    def combine(self, gate: Tensor, up: Tensor) -> Tensor:
        return gate * gate.exp() / (1 + gate.exp()) * up


@mistake
class Selu(reference):
    """You use SELU, which is another function. SiLU is `F.silu`."""

    def combine(self, gate: Tensor, up: Tensor) -> Tensor:
        return F.selu(gate) * up

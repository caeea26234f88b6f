import torch
import torch.nn.functional as F
from torch import Tensor, nn

from tensortutor.grader.authoring import alternative, mistake


class reference(nn.Module):
    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__()
        self.ln1, self.ln2 = nn.LayerNorm(d_model), nn.LayerNorm(d_model)
        self.attention = nn.MultiheadAttention(d_model, num_heads, batch_first=True)
        up, down = nn.Linear(d_model, 4 * d_model), nn.Linear(4 * d_model, d_model)
        self.mlp = nn.Sequential(up, self.activation(), down)

    def activation(self) -> nn.Module:
        return nn.GELU()

    def future(self, length: int) -> Tensor | None:
        return torch.ones(length, length, dtype=torch.bool).triu(1)

    def attend(self, x: Tensor) -> Tensor:
        return self.attention(x, x, x, attn_mask=self.future(x.shape[1]))[0]

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attend(self.ln1(x))
        return x + self.mlp(self.ln2(x))


@alternative
class TanhGelu(reference):
    def activation(self) -> nn.Module:
        return nn.GELU("tanh")


@mistake
class PostNorm(reference):
    """You normalise after each addition, as the original Transformer does. GPT-2 normalises the
    input of each branch: `x + branch(norm(x))`.
    """

    def forward(self, x: Tensor) -> Tensor:
        x = self.ln1(x + self.attend(x))
        return self.ln2(x + self.mlp(x))


@mistake
class SkipFromTheNorm(reference):
    """The skip connections carry the normalised tensor. They should carry the norm's input."""

    def forward(self, x: Tensor) -> Tensor:
        x = self.ln1(x)
        x = self.ln2(x + self.attend(x))
        return x + self.mlp(x)


@mistake
class NoSkips(reference):
    """The skip connections are missing. Each branch's result is added to its input."""

    def forward(self, x: Tensor) -> Tensor:
        return self.mlp(self.ln2(self.attend(self.ln1(x))))


@mistake
class SecondSkipFromInput(reference):
    """The second skip connection starts at the block's input. It starts after the attention has
    been added.
    """

    def forward(self, x: Tensor) -> Tensor:
        return x + self.mlp(self.ln2(x + self.attend(self.ln1(x))))


@mistake
class ParallelBranches(reference):
    """The MLP reads the block's input, as in GPT-J. In GPT-2 it reads the sum after attention."""

    def forward(self, x: Tensor) -> Tensor:
        return x + self.attend(self.ln1(x)) + self.mlp(self.ln2(x))


@mistake
class FirstNormTwice(reference):
    """`ln1` is used for both branches. The MLP's branch has its own norm, `ln2`."""

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attend(self.ln1(x))
        return x + self.mlp(self.ln1(x))


@mistake
class NotCausal(reference):
    """The attention sees later positions. Hide them with a causal mask."""

    def future(self, length: int) -> Tensor | None:
        return None


@mistake
class Relu(reference):
    """Your MLP uses ReLU. GPT-2's uses GELU."""

    def activation(self) -> nn.Module:
        return nn.ReLU()


@mistake
class NoActivation(reference):
    """The MLP has no GELU between its layers, so the two amount to one linear layer."""

    def activation(self) -> nn.Module:
        return nn.Identity()


@mistake
class ScaledByModelWidth(reference):
    """You divide by the square root of `d_model`. A head's dot products have only `d_k` terms."""

    def scale(self) -> float:
        return self.attention.embed_dim**-0.5

    def attend(self, x: Tensor) -> Tensor:
        fused = F.linear(x, self.attention.in_proj_weight)
        q, k, v = fused.unflatten(-1, (3, self.attention.num_heads, -1)).permute(2, 0, 3, 1, 4)
        heads = F.scaled_dot_product_attention(q, k, v, is_causal=True, scale=self.scale())
        return self.attention.out_proj(heads.transpose(1, 2).flatten(2))


@mistake
class NotScaled(ScaledByModelWidth):
    """The attention's scores are not divided by the square root of `d_k`."""

    def scale(self) -> float:
        return 1.0


@mistake
class OneNormShared(reference):
    """`ln1` and `ln2` are the same layer. Create two, so that each learns its own weights."""

    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__(d_model, num_heads)
        self.ln2 = self.ln1


@mistake
class FirstNormUnused(reference):
    """The attention reads `x` itself. It should read `ln1(x)`."""

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attend(x)
        return x + self.mlp(self.ln2(x))

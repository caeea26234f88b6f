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

    def future(self, length: int) -> Tensor:
        return torch.ones(length, length, dtype=torch.bool).triu(1)

    def attend(self, x: Tensor) -> Tensor:
        output: Tensor = self.attention(x, x, x, attn_mask=self.future(x.shape[1]))[0]
        return output

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attend(self.ln1(x))
        output: Tensor = x + self.mlp(self.ln2(x))
        return output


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
        output: Tensor = self.ln2(x + self.mlp(x))
        return output


@mistake
class SkipFromTheNorm(reference):
    """The skip connections carry the normalised tensor. They should carry the norm's input."""

    def forward(self, x: Tensor) -> Tensor:
        x = self.ln1(x)
        x = self.ln2(x + self.attend(x))
        output: Tensor = x + self.mlp(x)
        return output


@mistake
class NoSkips(reference):
    """The skip connections are missing. Each branch's result is added to its input."""

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.mlp(self.ln2(self.attend(self.ln1(x))))
        return output


@mistake
class SecondSkipFromInput(reference):
    """The second skip connection starts at the block's input. It starts after the attention has
    been added.
    """

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = x + self.mlp(self.ln2(x + self.attend(self.ln1(x))))
        return output


@mistake
class ParallelBranches(reference):
    """The MLP reads the block's input, as in GPT-J. In GPT-2 it reads the sum after attention."""

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = x + self.attend(self.ln1(x)) + self.mlp(self.ln2(x))
        return output


@mistake
class FirstNormTwice(reference):
    """`ln1` is used for both branches. The MLP's branch has its own norm, `ln2`."""

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attend(self.ln1(x))
        output: Tensor = x + self.mlp(self.ln1(x))
        return output


@mistake
class NotCausal(reference):
    """The attention sees later positions. Hide them with a causal mask."""

    def future(self, length: int) -> Tensor:
        return torch.zeros(length, length, dtype=torch.bool)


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


class _InSteps(reference):
    def weights(self, scores: Tensor) -> Tensor:
        return scores.masked_fill(self.future(scores.shape[-1]), -torch.inf).softmax(-1)

    def scale(self) -> float:
        return float(self.attention.head_dim**-0.5)

    def join(self, heads: Tensor) -> Tensor:
        return heads.transpose(1, 2).flatten(2)

    def attend(self, x: Tensor) -> Tensor:
        fused = F.linear(x, self.attention.in_proj_weight)
        q, k, v = fused.unflatten(-1, (3, self.attention.num_heads, -1)).permute(2, 0, 3, 1, 4)
        output: Tensor = self.attention.out_proj(
            self.join(self.weights(q @ k.mT * self.scale()) @ v)
        )
        return output


@mistake
class ScaledByModelWidth(_InSteps):
    """You divide by the square root of `d_model`. A head's dot products have only `d_k` terms."""

    def scale(self) -> float:
        return float(self.attention.embed_dim**-0.5)


@mistake
class NotScaled(_InSteps):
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
        output: Tensor = x + self.mlp(self.ln2(x))
        return output


@mistake
class SecondNormUnused(reference):
    """The MLP reads the sum itself. It should read `ln2` of it."""

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attend(self.ln1(x))
        output: Tensor = x + self.mlp(x)
        return output


@mistake
class NoFirstSkip(reference):
    """The attention's result replaces `x`. It should be added to it."""

    def forward(self, x: Tensor) -> Tensor:
        x = self.attend(self.ln1(x))
        output: Tensor = x + self.mlp(self.ln2(x))
        return output


@mistake
class NoSecondSkip(reference):
    """You return the MLP's result alone. Add it to what went into `ln2`."""

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.mlp(self.ln2(x + self.attend(self.ln1(x))))
        return output


@mistake
class JoinedWithoutTranspose(_InSteps):
    """The heads are reshaped while they are still `(B, H, S, d_k)`, which mixes up the tokens.
    Transpose back to `(B, S, H, d_k)` first.
    """

    def join(self, heads: Tensor) -> Tensor:
        return heads.reshape(len(heads), heads.shape[2], -1)


@mistake
class MaskedWithZero(_InSteps):
    """Future scores are set to 0, and `exp(0)` is 1, so they still get weight. Use `-inf`."""

    def weights(self, scores: Tensor) -> Tensor:
        return scores.tril().softmax(-1)


@mistake
class MaskOfOnes(_InSteps):
    """A mask of floats is added to the scores, so its ones favour the future. Pass booleans, or
    `-inf` in place of the ones.
    """

    def weights(self, scores: Tensor) -> Tensor:
        return (scores + self.future(scores.shape[-1])).softmax(-1)


@mistake
class HidesThePast(_InSteps):
    """The wrong triangle is hidden: each position sees the future and not the past."""

    def weights(self, scores: Tensor) -> Tensor:
        return scores.masked_fill(self.future(scores.shape[-1]).T, -torch.inf).softmax(-1)


@mistake
class BatchAsSequence(reference):
    """Your attention runs across the batch. `nn.MultiheadAttention` needs `batch_first=True`."""

    def attend(self, x: Tensor) -> Tensor:
        x = x.transpose(0, 1)
        output: Tensor = self.attention(x, x, x)[0].transpose(0, 1)
        return output


@mistake
class FirstSkipFromTheNorm(reference):
    """The first skip connection carries `ln1(x)`. It should carry `x`."""

    def forward(self, x: Tensor) -> Tensor:
        x = self.ln1(x)
        x = x + self.attend(x)
        output: Tensor = x + self.mlp(self.ln2(x))
        return output


@mistake
class HidesItself(_InSteps):
    """The diagonal is hidden too, which leaves the first token nothing to attend to. Each token
    sees itself: start the mask one column further right.
    """

    def future(self, length: int) -> Tensor:
        return torch.ones(length, length, dtype=torch.bool).triu()


@mistake
class MaskInverted(_InSteps):
    """The mask is inverted. `masked_fill` overwrites where it is `True`, so it must be `True` for
    the later positions.
    """

    def future(self, length: int) -> Tensor:
        return torch.ones(length, length, dtype=torch.bool).tril()


@mistake
class MultipliesByTheRoot(_InSteps):
    """You multiply the scores by the square root of `d_k`. Divide by it."""

    def scale(self) -> float:
        return 1 / super().scale()


@mistake
class NoSquareRoot(_InSteps):
    """You divide the scores by `d_k`. Divide by its square root."""

    def scale(self) -> float:
        return super().scale() ** 2


@mistake
class HidesZeroScores(_InSteps):
    """You hide every score that equals 0, but a real score can be 0 too. Build the mask from the
    positions, not from the scores.
    """

    def weights(self, scores: Tensor) -> Tensor:
        return scores.masked_fill(scores.tril() == 0, -torch.inf).softmax(-1)


@mistake
class ExpOverflows(_InSteps):
    """Your softmax overflows on large scores. Subtract each row's maximum before `exp`."""

    def weights(self, scores: Tensor) -> Tensor:
        powers = scores.exp().tril()
        return powers / powers.sum(-1, keepdim=True)

import torch
from torch import Tensor, nn

from tensortutor.grader.authoring import mistake


class reference(nn.Module):
    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(d_model, num_heads, batch_first=True)

    def forward(self, x_q: Tensor, x_kv: Tensor) -> Tensor:
        output: Tensor = self.attention(x_q, x_kv, x_kv)[0]
        return output


class _InSteps(nn.Module):
    is_causal, softmax_axis = False, -1

    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__()
        self.heads, self.scale = num_heads, (d_model // num_heads) ** -0.5
        self.q, self.k, self.v, self.o = (nn.Linear(d_model, d_model) for _ in range(4))

    def project(self, x_q: Tensor, x_kv: Tensor) -> tuple[Tensor, ...]:
        return self.q(x_q), self.k(x_kv), self.v(x_kv)

    def split(self, x: Tensor) -> Tensor:
        return torch.unflatten(x, -1, (self.heads, -1)).transpose(1, 2)

    def weights(self, scores: Tensor) -> Tensor:
        return scores.softmax(self.softmax_axis)

    def join(self, heads: Tensor) -> Tensor:
        output: Tensor = self.o(heads.transpose(1, 2).flatten(2))
        return output

    def forward(self, x_q: Tensor, x_kv: Tensor) -> Tensor:
        q, k, v = map(self.split, self.project(x_q, x_kv))
        scores = q @ k.mT * self.scale
        if self.is_causal:
            scores = scores + torch.full_like(scores, -torch.inf).triu(1)
        return self.join(self.weights(scores) @ v)


@mistake
class SequencesSwapped(_InSteps):
    """The queries come from `x_kv`, and the keys and values from `x_q`. It is the other way
    round.
    """

    def project(self, x_q: Tensor, x_kv: Tensor) -> tuple[Tensor, ...]:
        return super().project(x_kv, x_q)


@mistake
class SelfAttention(_InSteps):
    """`x_kv` is never read. The keys and the values both come from it."""

    def project(self, x_q: Tensor, x_kv: Tensor) -> tuple[Tensor, ...]:
        return super().project(x_q, x_q)


@mistake
class ValuesFromQueries(_InSteps):
    """The values come from `x_q`. Each value belongs to a key, so both come from `x_kv`."""

    def project(self, x_q: Tensor, x_kv: Tensor) -> tuple[Tensor, ...]:
        return self.q(x_q), self.k(x_kv), self.v(x_q)


@mistake
class KeysAsValues(_InSteps):
    """One projection makes both the keys and the values. Each needs its own."""

    def project(self, x_q: Tensor, x_kv: Tensor) -> tuple[Tensor, ...]:
        return self.q(x_q), self.k(x_kv), self.k(x_kv)


@mistake
class CausalMask(_InSteps):
    """You apply a causal mask. All of `x_kv` is known in advance, so every query may see it."""

    is_causal = True


@mistake
class ScaledByModelWidth(_InSteps):
    """You divide by the square root of `d_model`. A head's dot products have only `d_k` terms."""

    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__(d_model, num_heads)
        self.scale = d_model**-0.5


@mistake
class NotScaled(_InSteps):
    """The scores are not divided by the square root of `d_k`."""

    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__(d_model, num_heads)
        self.scale = 1.0


@mistake
class JoinedWithoutTranspose(_InSteps):
    """The heads are reshaped while they are still `(B, H, S_q, d_k)`, which mixes up the tokens.
    Transpose back to `(B, S_q, H, d_k)` first.
    """

    def join(self, heads: Tensor) -> Tensor:
        output: Tensor = self.o(heads.reshape(len(heads), heads.shape[2], -1))
        return output


@mistake
class NoOutputProjection(_InSteps):
    """The output projection is never applied. It comes last, after the heads are joined."""

    def join(self, heads: Tensor) -> Tensor:
        return heads.transpose(1, 2).flatten(2)


@mistake
class SkipConnection(_InSteps):
    """You add `x_q` to the result. The skip connection belongs to the block around this layer."""

    def forward(self, x_q: Tensor, x_kv: Tensor) -> Tensor:
        return x_q + super().forward(x_q, x_kv)


@mistake
class SoftmaxOverQueries(_InSteps):
    """The softmax runs over the queries. It belongs on the keys: the last axis of the scores."""

    softmax_axis = -2


@mistake
class SplitWithoutTranspose(_InSteps):
    """You view straight to `(B, H, S, d_k)`, which deals pieces of different tokens to a head. View
    to `(B, S, H, d_k)`, and then transpose.
    """

    def split(self, x: Tensor) -> Tensor:
        return x.reshape(len(x), self.heads, x.shape[1], -1)


@mistake
class KeysFromQueries(_InSteps):
    """The keys come from `x_q`. Each key belongs to a value, so both come from `x_kv`."""

    def project(self, x_q: Tensor, x_kv: Tensor) -> tuple[Tensor, ...]:
        return self.q(x_q), self.k(x_q), self.v(x_kv)


@mistake
class NoSquareRoot(_InSteps):
    """You divide the scores by `d_k`. Divide by its square root."""

    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__(d_model, num_heads)
        self.scale = num_heads / d_model


@mistake
class SoftmaxOverHeads(_InSteps):
    """The softmax runs over axis 1, which is now the heads. The keys are on the last axis."""

    softmax_axis = 1


@mistake
class MultipliesByTheRoot(_InSteps):
    """You multiply the scores by the square root of `d_k`. Divide by it."""

    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__(d_model, num_heads)
        self.scale = 1 / self.scale


@mistake
class ScaledByHeadCount(_InSteps):
    """You scale by the number of heads. `d_k` is the number of features in each: the last axis."""

    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__(d_model, num_heads)
        self.scale = num_heads**-0.5


@mistake
class ExpOverflows(_InSteps):
    """Your softmax overflows on large scores. Subtract each row's maximum before `exp`."""

    def weights(self, scores: Tensor) -> Tensor:
        return scores.exp() / scores.exp().sum(-1, keepdim=True)

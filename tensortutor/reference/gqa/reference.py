import torch.nn.functional as F
from torch import Tensor, nn

from tensortutor.grader.authoring import mistake


class reference:
    def __init__(self, d_model: int, num_heads: int, num_kv_heads: int) -> None:
        self.d_k, self.per_group = d_model // num_heads, num_heads // num_kv_heads
        self.W_q, self.W_o = (nn.Linear(d_model, d_model) for _ in range(2))
        self.W_k, self.W_v = (nn.Linear(d_model, num_kv_heads * self.d_k) for _ in range(2))

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return F.scaled_dot_product_attention(q, k, v, enable_gqa=True)

    def join(self, heads: Tensor) -> Tensor:
        output: Tensor = self.W_o(heads.transpose(1, 2).flatten(2))
        return output

    def forward(self, x: Tensor) -> Tensor:
        layers = self.W_q, self.W_k, self.W_v
        q, k, v = (layer(x).unflatten(-1, (-1, self.d_k)).transpose(1, 2) for layer in layers)
        return self.join(self.attend(q, k, v))


@mistake
class GroupsTakeTurns(reference):
    """Your query heads use the shared heads in the order 0, 1, 0, 1, as `repeat` gives them.
    Consecutive heads share: 0, 0, 1, 1, which is `repeat_interleave`.
    """

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return super().attend(q, *(x.repeat(1, self.per_group, 1, 1) for x in (k, v)))


@mistake
class FeaturesRepeated(reference):
    """You repeat single features, before the heads are split. Split first, and repeat whole
    heads.
    """

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        flat = (x.transpose(1, 2).flatten(2).repeat_interleave(self.per_group, -1) for x in (k, v))
        return super().attend(q, *(x.unflatten(-1, (-1, self.d_k)).transpose(1, 2) for x in flat))


@mistake
class FirstGroupOnly(reference):
    """Every query head uses the first keys and values. Head `h` belongs to group
    `h // (H // G)`.
    """

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return super().attend(q, k[:, :1], v[:, :1])


@mistake
class ScaledByModelWidth(reference):
    """You divide by the square root of `d_model`. A head's dot products have only `d_k` terms."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return super().attend(q / q.shape[1] ** 0.5, k, v)


@mistake
class NotScaled(reference):
    """The scores are not divided by the square root of `d_k`."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return super().attend(q * self.d_k**0.5, k, v)


@mistake
class CausalMask(reference):
    """You apply a causal mask. In this problem every position sees the whole sequence."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return F.scaled_dot_product_attention(q, k, v, is_causal=True, enable_gqa=True)


@mistake
class JoinedWithoutTranspose(reference):
    """The heads are reshaped while they are still `(B, H, S, d_k)`, which mixes up the tokens.
    Transpose back to `(B, S, H, d_k)` first.
    """

    def join(self, heads: Tensor) -> Tensor:
        output: Tensor = self.W_o(heads.reshape(len(heads), heads.shape[2], -1))
        return output


@mistake
class NoOutputProjection(reference):
    """`W_o` is never applied. It comes last, after the heads are joined."""

    def join(self, heads: Tensor) -> Tensor:
        return heads.transpose(1, 2).flatten(2)


@mistake
class KeyLayerForValues(reference):
    """`W_k` makes the values too. They need `W_v`."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return super().attend(q, k, k)


@mistake
class SplitWithoutTranspose(reference):
    """You view straight to `(B, H, S, d_k)`, which deals pieces of different tokens to a head. View
    to `(B, S, H, d_k)`, and then transpose.
    """

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return super().attend(*(x.transpose(1, 2).reshape(x.shape) for x in (q, k, v)))


@mistake
class SoftmaxOverQueries(reference):
    """The softmax runs over the queries. It belongs on the keys: the last axis of the scores."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        k, v = (x.repeat_interleave(self.per_group, 1) for x in (k, v))
        output: Tensor = (q @ k.mT / self.d_k**0.5).softmax(-2) @ v
        return output


@mistake
class MultipliesByTheRoot(reference):
    """You multiply the scores by the square root of `d_k`. Divide by it."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return super().attend(q * self.d_k, k, v)


@mistake
class NoSquareRoot(reference):
    """You divide the scores by `d_k`. Divide by its square root."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return super().attend(q / self.d_k**0.5, k, v)


@mistake
class ExpOverflows(reference):
    """Your softmax overflows on large scores. Subtract each row's maximum before `exp`."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        k, v = (x.repeat_interleave(self.per_group, 1) for x in (k, v))
        weights = (q @ k.mT / self.d_k**0.5).exp()
        output: Tensor = weights / weights.sum(-1, keepdim=True) @ v
        return output

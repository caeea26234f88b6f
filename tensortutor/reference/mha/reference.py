import torch
import torch.nn.functional as F
from torch import Tensor, nn

from tensortutor.grader.authoring import mistake


class reference:
    def __init__(self, d_model: int, num_heads: int) -> None:
        self.width, self.heads = d_model, num_heads
        self.W_q, self.W_k, self.W_v, self.W_o = (nn.Linear(d_model, d_model) for _ in range(4))

    def forward(self, Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
        output, _ = F.multi_head_attention_forward(
            Q.transpose(0, 1),
            K.transpose(0, 1),
            V.transpose(0, 1),
            self.width,
            self.heads,
            in_proj_weight=None,
            in_proj_bias=None,
            bias_k=None,
            bias_v=None,
            add_zero_attn=False,
            dropout_p=0.0,
            out_proj_weight=self.W_o.weight,
            out_proj_bias=None,
            use_separate_proj_weight=True,
            q_proj_weight=self.W_q.weight,
            k_proj_weight=self.W_k.weight,
            v_proj_weight=self.W_v.weight,
        )
        return output.transpose(0, 1)


class _InSteps(reference):
    def project(self, Q: Tensor, K: Tensor, V: Tensor) -> tuple[Tensor, ...]:
        return self.W_q(Q), self.W_k(K), self.W_v(V)

    def split(self, x: Tensor) -> Tensor:
        return torch.unflatten(x, -1, (self.heads, -1)).transpose(1, 2)

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return F.scaled_dot_product_attention(q, k, v)

    def join(self, heads: Tensor) -> Tensor:
        output: Tensor = self.W_o(heads.transpose(1, 2).flatten(2))
        return output

    def forward(self, Q: Tensor, K: Tensor, V: Tensor) -> Tensor:
        return self.join(self.attend(*map(self.split, self.project(Q, K, V))))


@mistake
class ScaledByModelWidth(_InSteps):
    """You divide by the square root of `d_model`. A head's dot products have only `d_k` terms."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return F.scaled_dot_product_attention(q, k, v, scale=self.width**-0.5)


@mistake
class NotScaled(_InSteps):
    """The scores are not divided by the square root of `d_k`."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return F.scaled_dot_product_attention(q, k, v, scale=1)


@mistake
class SplitWithoutTranspose(_InSteps):
    """You view straight to `(B, H, S, d_k)`, which deals pieces of different tokens to a head.
    View to `(B, S, H, d_k)`, and then transpose.
    """

    def split(self, x: Tensor) -> Tensor:
        return x.reshape(len(x), self.heads, x.shape[1], -1)


@mistake
class JoinedWithoutTranspose(_InSteps):
    """The heads are reshaped while they are still `(B, H, S, d_k)`, which mixes up the tokens.
    Transpose back to `(B, S, H, d_k)` first.
    """

    def join(self, heads: Tensor) -> Tensor:
        output: Tensor = self.W_o(heads.reshape(len(heads), -1, self.width))
        return output


@mistake
class NeverTransposed(SplitWithoutTranspose, JoinedWithoutTranspose):
    """You split and join the heads with `view` alone, which mixes up the tokens. Go through
    `(B, S, H, d_k)` and transpose, in both directions.
    """


@mistake
class OneBigHead(_InSteps):
    """The features are never split, so there is one softmax where each head should have its own."""

    def split(self, x: Tensor) -> Tensor:
        return x.unsqueeze(1)


@mistake
class NoOutputProjection(_InSteps):
    """`W_o` is never applied. It comes last, and mixes what the heads have found."""

    def join(self, heads: Tensor) -> Tensor:
        return heads.transpose(1, 2).flatten(2)


@mistake
class ValuesFromKeys(_InSteps):
    """`W_v` is applied to `K`. The values come from the argument `V`."""

    def project(self, Q: Tensor, K: Tensor, V: Tensor) -> tuple[Tensor, ...]:
        return super().project(Q, K, K)


@mistake
class OneProjectionForAll(_InSteps):
    """`W_q` projects all three inputs. The keys need `W_k`, and the values `W_v`."""

    def project(self, Q: Tensor, K: Tensor, V: Tensor) -> tuple[Tensor, ...]:
        return self.W_q(Q), self.W_q(K), self.W_q(V)


@mistake
class SoftmaxOverHeads(_InSteps):
    """The softmax runs over axis 1, which is now the heads. The keys are on the last axis."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        output: Tensor = (q @ k.mT / q.shape[-1] ** 0.5).softmax(1) @ v
        return output


@mistake
class SoftmaxOverQueries(_InSteps):
    """The softmax runs over the queries. It belongs on the keys: the last axis of the scores."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        output: Tensor = (q @ k.mT / q.shape[-1] ** 0.5).softmax(-2) @ v
        return output


@mistake
class NoSquareRoot(_InSteps):
    """You divide the scores by `d_k`. Divide by its square root."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return F.scaled_dot_product_attention(q, k, v, scale=1 / q.shape[-1])


@mistake
class QueryLayerForKeys(_InSteps):
    """`W_q` projects the keys too. They need `W_k`."""

    def project(self, Q: Tensor, K: Tensor, V: Tensor) -> tuple[Tensor, ...]:
        return self.W_q(Q), self.W_q(K), self.W_v(V)


@mistake
class KeyLayerForValues(_InSteps):
    """`W_k` projects the values too. They need `W_v`."""

    def project(self, Q: Tensor, K: Tensor, V: Tensor) -> tuple[Tensor, ...]:
        return self.W_q(Q), self.W_k(K), self.W_k(V)


@mistake
class OneLayerShared(_InSteps):
    """`W_q`, `W_k` and `W_v` are one layer under three names. Create each anew."""

    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__(d_model, num_heads)
        self.W_k = self.W_v = self.W_q


@mistake
class HeadsNotMovedForward(_InSteps):
    """The heads stay behind the positions, so each token's heads attend to one another. Transpose
    to `(B, H, S, d_k)` before the scores.
    """

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return super().attend(*(x.transpose(1, 2) for x in (q, k, v))).transpose(1, 2)


@mistake
class NoSoftmax(_InSteps):
    """The raw scores weight the values. Turn them into weights with a softmax first."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        output: Tensor = q @ k.mT / q.shape[-1] ** 0.5 @ v
        return output


@mistake
class OneLayerForAllFour(_InSteps):
    """All four projections are one layer: `[layer] * 4` makes no copies. Create each anew."""

    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__(d_model, num_heads)
        self.W_k = self.W_v = self.W_o = self.W_q


@mistake
class MultipliesByTheRoot(_InSteps):
    """You multiply the scores by the square root of `d_k`. Divide by it."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return super().attend(q * q.shape[-1], k, v)


@mistake
class ScaledByHeadCount(_InSteps):
    """You scale by the number of heads. `d_k` is the number of features in each: the last axis."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return F.scaled_dot_product_attention(q, k, v, scale=self.heads**-0.5)


@mistake
class ScaledAfterSoftmax(_InSteps):
    """You divide after the softmax. The scores are scaled before it."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return F.scaled_dot_product_attention(q, k, v * q.shape[-1] ** -0.5, scale=1)


@mistake
class ExpOverflows(_InSteps):
    """Your softmax overflows on large scores. Subtract each row's maximum before `exp`."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        weights = (q @ k.mT / q.shape[-1] ** 0.5).exp()
        output: Tensor = weights / weights.sum(-1, keepdim=True) @ v
        return output

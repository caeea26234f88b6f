import torch
import torch.nn.functional as F
from torch import Tensor, nn

from tensortutor.grader.authoring import mistake

Cache = tuple[Tensor, Tensor]


class reference(nn.Module):
    def __init__(self, d_model: int, num_heads: int) -> None:
        super().__init__()
        self.heads = num_heads
        self.qkv, self.out = nn.Linear(d_model, 3 * d_model), nn.Linear(d_model, d_model)

    def extend(self, old: Tensor, new: Tensor) -> Tensor:
        return torch.cat([old, new], 2)

    def reach(self, past: int, new: int) -> int:
        """The last position that the first new token sees."""
        return past

    def scale(self, d_k: int) -> float:
        return float(d_k**-0.5)

    def attend(self, q: Tensor, k: Tensor, v: Tensor, visible: Tensor) -> Tensor:
        return F.scaled_dot_product_attention(q, k, v, visible, scale=self.scale(q.shape[-1]))

    def join(self, heads: Tensor) -> Tensor:
        return heads.transpose(1, 2).flatten(2)

    def forward(self, x: Tensor, cache: Cache | None = None) -> tuple[Tensor, Cache]:
        q, k, v = self.qkv(x).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        if cache is not None:
            k, v = self.extend(cache[0], k), self.extend(cache[1], v)
        new, total = q.shape[2], k.shape[2]
        visible = torch.ones(new, total, dtype=torch.bool).tril(self.reach(total - new, new))
        return self.out(self.join(self.attend(q, k, v, visible))), (k, v)


@mistake
class NoMask(reference):
    """There is no causal mask, so tokens that arrive together see the ones after them."""

    def reach(self, past: int, new: int) -> int:
        return past + new


@mistake
class MasksOnlyThePrompt(reference):
    """You mask only when there is no cache. That suits one new token, but of several, the earlier
    must not see the later.
    """

    def reach(self, past: int, new: int) -> int:
        return past + new if past else 0


@mistake
class MaskNotShifted(reference):
    """The mask starts in the top left corner, as `is_causal=True` does, so a new token sees only
    the start of the cache. Move the diagonal right by the length of the cache.
    """

    def reach(self, past: int, new: int) -> int:
        return 0


@mistake
class MaskNotShiftedForSeveral(reference):
    """When several tokens follow a cache, your mask hides part of it. New token `i` is at position
    `P + i`: move the diagonal right by the length of the cache.
    """

    def reach(self, past: int, new: int) -> int:
        return past if new == 1 else 0


@mistake
class CacheIgnored(reference):
    """The cache is never read, so new tokens see nothing that came before."""

    def extend(self, old: Tensor, new: Tensor) -> Tensor:
        return new


@mistake
class NewBeforeOld(reference):
    """The new keys and values are put in front of the cache. They belong after it."""

    def extend(self, old: Tensor, new: Tensor) -> Tensor:
        return torch.cat([new, old], 2)


@mistake
class ReturnsOnlyTheNew(reference):
    """The cache that you return holds only the new tokens. Return the joined keys and values."""

    def forward(self, x: Tensor, cache: Cache | None = None) -> tuple[Tensor, Cache]:
        output, (k, v) = super().forward(x, cache)
        return output, (k[:, :, -x.shape[1] :], v[:, :, -x.shape[1] :])


@mistake
class ReturnsTheOldCache(reference):
    """You return the cache that you were given, so it never grows. Return the joined tensors."""

    def forward(self, x: Tensor, cache: Cache | None = None) -> tuple[Tensor, Cache]:
        output, grown = super().forward(x, cache)
        return output, cache or grown


@mistake
class ScaledByModelWidth(reference):
    """You divide by the square root of `d_model`. A head's dot products have only `d_k` terms."""

    def scale(self, d_k: int) -> float:
        return float((self.heads * d_k) ** -0.5)


@mistake
class NotScaled(reference):
    """The scores are not divided by the square root of `d_k`."""

    def scale(self, d_k: int) -> float:
        return 1.0


@mistake
class SeesTheNextToken(reference):
    """Each token sees one ahead. The mask's diagonal is one column too far right."""

    def reach(self, past: int, new: int) -> int:
        return past + 1


@mistake
class JoinedWithoutTranspose(reference):
    """The heads are reshaped while they are still `(B, H, S, d_k)`, which mixes up the tokens.
    Transpose back to `(B, S, H, d_k)` first.
    """

    def join(self, heads: Tensor) -> Tensor:
        return heads.reshape(len(heads), heads.shape[2], -1)


@mistake
class CachedKeysAsValues(reference):
    """The new values are joined to the cached keys. The cached values are `cache[1]`."""

    def forward(self, x: Tensor, cache: Cache | None = None) -> tuple[Tensor, Cache]:
        return super().forward(x, cache and (cache[0], cache[0]))


@mistake
class HidesItself(reference):
    """The diagonal is hidden too, which leaves the first token nothing to attend to. Each token
    sees itself: start the mask one column further right.
    """

    def attend(self, q: Tensor, k: Tensor, v: Tensor, visible: Tensor) -> Tensor:
        scores = q @ k.mT * self.scale(q.shape[-1])
        return scores.masked_fill(~F.pad(visible[:, 1:], (0, 1)), -torch.inf).softmax(-1) @ v


@mistake
class CacheSwapped(reference):
    """You return the cache as `(V, K)`. The keys come first."""

    def forward(self, x: Tensor, cache: Cache | None = None) -> tuple[Tensor, Cache]:
        output, (k, v) = super().forward(x, cache)
        return output, (v, k)


@mistake
class MultipliesByTheRoot(reference):
    """You multiply the scores by the square root of `d_k`. Divide by it."""

    def scale(self, d_k: int) -> float:
        return 1 / super().scale(d_k)


@mistake
class NoSquareRoot(reference):
    """You divide the scores by `d_k`. Divide by its square root."""

    def scale(self, d_k: int) -> float:
        return 1 / d_k


@mistake
class ExpOverflows(reference):
    """Your softmax overflows on large scores. Subtract each row's maximum before `exp`."""

    def attend(self, q: Tensor, k: Tensor, v: Tensor, visible: Tensor) -> Tensor:
        weights = (q @ k.mT * self.scale(q.shape[-1])).masked_fill(~visible, -torch.inf).exp()
        return weights / weights.sum(-1, keepdim=True) @ v

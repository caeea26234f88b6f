import torch
import torch.nn.functional as F
from torch import Tensor, nn

from tensortutor.grader.authoring import alternative, mistake


class reference(nn.Module):
    has_bias = True

    def __init__(self, d_model: int, d_ff: int, num_experts: int, top_k: int = 2) -> None:
        super().__init__()
        self.top_k = top_k
        self.router = nn.Linear(d_model, num_experts)
        self.experts = nn.ModuleList(
            nn.Sequential(
                nn.Linear(d_model, d_ff, self.has_bias), nn.Linear(d_ff, d_model, self.has_bias)
            )
            for _ in range(num_experts)
        )

    def chosen(self, scores: Tensor) -> Tensor:
        return scores >= scores.topk(self.top_k).values[..., -1:]

    def gates(self, scores: Tensor) -> Tensor:
        return scores.masked_fill(~self.chosen(scores), -torch.inf).softmax(-1)

    def run(self, number: int, x: Tensor, gate: Tensor) -> Tensor:
        up, down = self.experts[number].children()
        output: Tensor = gate * down(up(x).relu())
        return output

    def forward(self, x: Tensor) -> Tensor:
        gates = self.gates(self.router(x)).split(1, -1)
        return torch.stack([self.run(number, x, gate) for number, gate in enumerate(gates)]).sum(0)


@alternative
class WithoutBiases(reference):
    has_bias = False


@mistake
class NotRenormalised(reference):
    """You take the softmax over all experts and then keep the best, as the Switch Transformer
    does, so the weights add up to less than 1. Take it over the chosen scores alone.
    """

    def gates(self, scores: Tensor) -> Tensor:
        return scores.softmax(-1) * self.chosen(scores)


@mistake
class SoftmaxTwice(reference):
    """You take a softmax of values that are already probabilities. Choose among the raw scores."""

    def gates(self, scores: Tensor) -> Tensor:
        return super().gates(scores.softmax(-1))


@mistake
class NoSoftmax(reference):
    """The raw scores weight the experts. Take the softmax of the chosen scores first."""

    def gates(self, scores: Tensor) -> Tensor:
        return scores * self.chosen(scores)


@mistake
class EveryExpert(reference):
    """`top_k` has no effect: every expert contributes to every token."""

    def gates(self, scores: Tensor) -> Tensor:
        return scores.softmax(-1)


@mistake
class EqualWeights(reference):
    """The chosen experts are simply averaged. Weight them by the softmax of their scores."""

    def gates(self, scores: Tensor) -> Tensor:
        return self.chosen(scores) / self.top_k


@mistake
class RouterNeverLearns(reference):
    """The gates are cut off from autograd, so the router would never learn. Multiply by the
    tensor itself, without `.item()`, `.tolist()` or `.detach()`.
    """

    def gates(self, scores: Tensor) -> Tensor:
        return super().gates(scores.detach())


@mistake
class GateOnTheInput(reference):
    """The gate multiplies the expert's input. It belongs on the expert's output."""

    def run(self, number: int, x: Tensor, gate: Tensor) -> Tensor:
        return super().run(number, gate * x, gate > 0)


@mistake
class OneExpertRepeated(reference):
    """All entries of `experts` are the same module, as `[expert] * n` makes them. Create each
    anew.
    """

    def __init__(self, d_model: int, d_ff: int, num_experts: int, top_k: int = 2) -> None:
        super().__init__(d_model, d_ff, num_experts, top_k)
        self.experts = nn.ModuleList([self.experts[0]] * num_experts)


@mistake
class GeluExperts(reference):
    """Your experts use GELU. In this problem they use ReLU."""

    def run(self, number: int, x: Tensor, gate: Tensor) -> Tensor:
        up, down = self.experts[number].children()
        output: Tensor = gate * down(F.gelu(up(x)))
        return output


@mistake
class LastChoiceOverwrites(reference):
    """Only a token's last choice counts: each one overwrites the one before. Add them up."""

    def gates(self, scores: Tensor) -> Tensor:
        return super().gates(scores) * (scores == scores.topk(self.top_k).values[..., -1:])


@mistake
class LastExpertOverwrites(reference):
    """Only the last of a token's experts counts: each overwrites the one before. Add them up."""

    def gates(self, scores: Tensor) -> Tensor:
        return super().gates(scores) * (self.chosen(scores).cumsum(-1) == self.top_k)


@mistake
class NoGates(reference):
    """The chosen experts' results are simply added. Weight them by the softmax of their scores."""

    def gates(self, scores: Tensor) -> Tensor:
        return self.chosen(scores).float()


@mistake
class OthersScoreZero(reference):
    """The other experts' scores are set to 0, and `exp(0)` is 1, so they still get weight. Use
    `-inf`.
    """

    def gates(self, scores: Tensor) -> Tensor:
        return (scores * self.chosen(scores)).softmax(-1)


@mistake
class SoftmaxOverTokens(reference):
    """The softmax runs over the tokens. It belongs on each token's chosen scores: the last axis."""

    def gates(self, scores: Tensor) -> Tensor:
        best = scores.topk(self.top_k)
        weights = best.values.flatten(0, 1).softmax(0).view_as(best.values)
        return torch.zeros_like(scores).scatter(-1, best.indices, weights)


@mistake
class SlotForExpert(reference):
    """Every token goes to the first `top_k` experts. Look up each choice in the indices from
    `topk`.
    """

    def gates(self, scores: Tensor) -> Tensor:
        weights = scores.topk(self.top_k).values.softmax(-1)
        return F.pad(weights, (0, len(self.experts) - self.top_k))


@mistake
class InputAdded(reference):
    """`x` itself is part of your result. Start the sum from zeros."""

    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)

import torch

from tensortutor.grader.worksheets.authoring import Call, Grid, Rng, Worksheet, call

worksheet = Worksheet(probabilities=Grid("Probabilities", show_size=True))


@worksheet.example
def lesson(rng: Rng) -> Call:
    return call(logits=torch.tensor([[2.0, 1, 0]]))


@worksheet.variant
def drawn(rng: Rng) -> Call:
    while True:
        logits = rng.whole(1, 4, low=-4, high=6) / 2
        # Rounding the exponentials on the way must not change an answer.
        answer = logits.softmax(1).round(decimals=2)
        on_paper = (logits.exp().round(decimals=places) for places in (2, 3, 6))
        if all((powers / powers.sum() - answer).abs().max() < 0.0048 for powers in on_paper):
            return call(logits=logits)

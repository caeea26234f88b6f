import torch

from tensortutor.grader.worksheets.authoring import Call, Grid, Rng, Worksheet, call

worksheet = Worksheet(probabilities=Grid("Probabilities", show_size=True))


@worksheet.example
def lesson(rng: Rng) -> Call:
    return call(logits=torch.tensor([[2.0, 1, 0]]))


@worksheet.variant
def drawn(rng: Rng) -> Call:
    return call(logits=rng.whole(1, 4, low=-4, high=6) / 2)

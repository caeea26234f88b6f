import torch

from tensortutor.grader.worksheets.authoring import Call, Grid, Rng, Worksheet, call

worksheet = Worksheet(output=Grid("Output"))


@worksheet.example
def lesson(rng: Rng) -> Call:
    values = torch.tensor([[1.0, 3, 2, 4], [5, 6, 1, 2], [7, 2, 3, 0], [1, 2, 4, 8]])
    return call(feature_map=values, window=2, stride=2)


@worksheet.variant
def drawn(rng: Rng) -> Call:
    size = rng.choice([(4, 5), (5, 4), (5, 6), (6, 5)])
    return call(feature_map=rng.whole(*size, low=-4, high=9), window=2, stride=2)

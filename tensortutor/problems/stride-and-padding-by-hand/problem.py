import torch

from tensortutor.grader.worksheets.authoring import Call, Grid, Rng, Worksheet, call

worksheet = Worksheet(output=Grid("Output"))


@worksheet.example
def lesson(rng: Rng) -> Call:
    image = torch.tensor([[1.0, 2, 0, 1], [0, 1, 3, 2], [2, 1, 0, 1], [1, 0, 2, 3]])
    return call(image=image, kernel=torch.tensor([[1.0, 0, -1]] * 3), stride=2, padding=0)


@worksheet.variant
def drawn(rng: Rng) -> Call:
    image = rng.whole(*rng.choice([(4, 5), (5, 4), (3, 5), (5, 3)]), low=0, high=5)
    return call(image=image, kernel=rng.whole(3, 3, low=-1, high=2), stride=2, padding=1)

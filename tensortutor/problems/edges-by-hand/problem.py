import torch

from tensortutor.grader.worksheets.authoring import Call, Grid, Rng, Worksheet, call

worksheet = Worksheet(output=Grid("Output"))


@worksheet.example
def lesson(rng: Rng) -> Call:
    return call(
        image=torch.tensor([[10.0, 10, 10, 0, 0]] * 5), kernel=torch.tensor([[1.0, 0, -1]] * 3)
    )


@worksheet.variant
def drawn(rng: Rng) -> Call:
    image = torch.full((rng.integer(4, 5), rng.integer(5, 6)), float(rng.integer(0, 20)))
    image[:, rng.integer(2, 4) :] = rng.integer(0, 20)
    weights = rng.choice([[1.0, 1, 1], [1.0, 2, 1]])
    kernel = torch.outer(
        torch.tensor(weights), torch.tensor(rng.choice([[1.0, 0, -1], [-1.0, 0, 1]]))
    )
    if rng.choice([True, False]):
        image, kernel = image.T, kernel.T
    return call(image=image, kernel=kernel)

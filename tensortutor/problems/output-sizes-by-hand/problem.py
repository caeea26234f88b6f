import torch
from torch import Tensor

from tensortutor.grader.worksheets.authoring import Call, Count, Rng, Table, Worksheet, call


def rows(_layers: Tensor) -> list[str]:
    return ["W = {}, K = {}, P = {}, S = {}".format(*layer) for layer in _layers.tolist()]


worksheet = Worksheet(sizes=Table("Convolutions", rows, [Count("Output size")]))


@worksheet.example
def lesson(rng: Rng) -> Call:
    return call(_layers=torch.tensor([[32, 5, 0, 1], [32, 5, 2, 1], [32, 5, 0, 2], [28, 3, 1, 1]]))


@worksheet.variant
def drawn(rng: Rng) -> Call:
    padding_and_stride = [
        (0, 1),
        (rng.integer(1, 3), 1),
        (0, 2),
        (rng.integer(1, 2), rng.integer(2, 4)),
    ]
    layers = [[rng.integer(20, 130), rng.choice([3, 5, 7]), *pair] for pair in padding_and_stride]
    return call(_layers=torch.tensor(layers))

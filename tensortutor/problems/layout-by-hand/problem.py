import torch

from tensortutor.grader.worksheets.authoring import Call, Grid, Number, Rng, Shape, Worksheet, call

worksheet = Worksheet(
    plane=Grid("planes[{_channel}]"),
    value=Number("batch[0, {_channel}, 0, 1]"),
    batch=Shape("Shape of the photograph as a batch"),
    permuted=Shape("Shape of photograph.permute{_order}"),
)


@worksheet.example
def lesson(rng: Rng) -> Call:
    image = 15 * torch.arange(18).reshape(2, 3, 3)
    return call(image=image, photograph=(480, 640, 3), _channel=1, _order=(1, 2, 0))


@worksheet.variant
def drawn(rng: Rng) -> Call:
    return call(
        image=rng.whole(*rng.choice([(2, 3), (3, 2), (2, 4)]), 3, low=0, high=255),
        photograph=(20 * rng.integer(5, 40), 32 * rng.integer(4, 40), rng.choice([3, 4])),
        _channel=rng.integer(0, 2),
        _order=rng.choice([(1, 2, 0), (2, 0, 1)]),
    )

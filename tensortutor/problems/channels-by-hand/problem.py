from tensortutor.grader.worksheets.authoring import Call, Grid, Rng, Worksheet, call

worksheet = Worksheet(output=Grid("Feature map"))


@worksheet.variant
def drawn(rng: Rng) -> Call:
    image = rng.whole(2, *rng.choice([(3, 3), (3, 4), (4, 3)]), low=0, high=4)
    return call(image=image, kernels=rng.whole(2, 2, 2, low=-2, high=2), bias=rng.integer(-5, 5))

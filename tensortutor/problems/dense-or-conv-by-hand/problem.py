from tensortutor.grader.worksheets.authoring import Call, Count, Rng, Worksheet, call

worksheet = Worksheet(
    inputs=Count("Values in the image"),
    dense=Count("Parameters of the dense layer"),
    convolution=Count("Parameters of the convolution"),
)


@worksheet.example
def lesson(rng: Rng) -> Call:
    return call(image=(3, 224, 224), hidden_units=1000, filters=32, kernel_size=3)


@worksheet.variant
def drawn(rng: Rng) -> Call:
    return call(
        image=(rng.choice([3, 4]), 8 * rng.integer(3, 16), 10 * rng.integer(3, 12)),
        hidden_units=100 * rng.integer(1, 9),
        filters=4 * rng.integer(2, 16),
        kernel_size=rng.choice([3, 5, 7]),
    )

from tensortutor.grader.worksheets.authoring import Call, Count, Rng, Shape, Worksheet, call

worksheet = Worksheet(
    output=Shape("Shape of the output", batch_optional=True),
    weight=Shape("Shape of the weights"),
    parameters=Count("Parameters"),
)


@worksheet.example
def lesson(rng: Rng) -> Call:
    return call(input_shape=(3, 64, 64), filters=16, kernel_size=5, padding=2, stride=1)


@worksheet.variant
def drawn(rng: Rng) -> Call:
    return call(
        input_shape=(rng.choice([3, 4, 6, 8]), rng.integer(20, 70), rng.integer(20, 70)),
        filters=4 * rng.integer(3, 16),
        kernel_size=rng.choice([3, 5, 7]),
        padding=rng.integer(1, 3),
        stride=rng.integer(1, 2),
    )

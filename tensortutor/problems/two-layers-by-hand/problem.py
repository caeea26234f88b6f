from tensortutor.grader.worksheets.authoring import Call, Count, Rng, Worksheet, call

worksheet = Worksheet(first=Count("First layer"), second=Count("Second layer"))


@worksheet.example
def lesson(rng: Rng) -> Call:
    return call(input_channels=3, first_filters=32, second_filters=64, kernel_size=3)


@worksheet.variant
def drawn(rng: Rng) -> Call:
    return call(
        input_channels=rng.integer(2, 4),
        first_filters=2 * rng.integer(3, 20),
        second_filters=4 * rng.integer(11, 25),
        kernel_size=rng.choice([3, 5]),
    )

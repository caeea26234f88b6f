from tensortutor.grader.worksheets.authoring import Call, Count, Rng, Shape, Table, Worksheet, call

LAYERS = [
    "Conv: {_filters[0]} filters",
    "First max pool",
    "Conv: {_filters[1]} filters",
    "Second max pool",
    "Flatten",
    "Linear",
]
worksheet = Worksheet(
    layers=Table("Layers", LAYERS, [Shape("Output", batch_optional=True), Count("Parameters")]),
    total=Count("Total parameters"),
)


@worksheet.example
def lesson(rng: Rng) -> Call:
    return call(input_shape=(1, 28, 28), classes=10, _filters=(8, 16))


@worksheet.variant
def drawn(rng: Rng) -> Call:
    return call(
        input_shape=(rng.choice([1, 3]), 4 * rng.integer(4, 10), 4 * rng.integer(4, 10)),
        classes=rng.integer(3, 12),
        _filters=(2 * rng.integer(2, 6), 2 * rng.integer(7, 12)),
    )

from tensortutor.grader.worksheets.authoring import Call, Rng, Shape, Table, Worksheet, call

LAYERS = [
    "Conv: {_filters[0]} filters, {_kernel}×{_kernel}, padding {_padding}",
    "First max pool",
    "Conv: {_filters[1]} filters, 3×3, padding 1",
    "Second max pool",
    "Flatten",
]
worksheet = Worksheet(shapes=Table("Layers", LAYERS, [Shape("Output", batch_optional=True)]))


@worksheet.example
def lesson(rng: Rng) -> Call:
    return call(input_shape=(1, 32, 32), _filters=(8, 16), _kernel=3, _padding=1)


@worksheet.variant
def drawn(rng: Rng) -> Call:
    return call(
        input_shape=(rng.choice([1, 3]), rng.integer(24, 64), rng.integer(24, 64)),
        _filters=(2 * rng.integer(2, 8), 10 * rng.integer(2, 5)),
        _kernel=rng.choice([3, 5, 7]),
        _padding=rng.integer(1, 2),
    )

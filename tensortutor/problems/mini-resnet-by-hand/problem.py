from tensortutor.grader.worksheets.authoring import Call, Count, Rng, Shape, Table, Worksheet, call

PARTS = [
    "Stem, to {_widths[0]} channels",
    "Block, to {_widths[1]} channels",
    "Block, to {_widths[2]} channels",
    "Global average pool",
    "Linear",
]
worksheet = Worksheet(
    parts=Table("Parts", PARTS, [Shape("Output"), Count("Parameters")]),
    total=Count("Total parameters"),
)


@worksheet.example
def lesson(rng: Rng) -> Call:
    return call(batch=(8, 3, 64, 64), classes=10, _widths=(32, 64, 128))


@worksheet.variant
def drawn(rng: Rng) -> Call:
    batch = (rng.integer(2, 16), 3, 4 * rng.integer(6, 24), 4 * rng.integer(6, 24))
    widths = (2 * rng.integer(3, 8), 2 * rng.integer(9, 16), 4 * rng.integer(9, 16))
    return call(batch=batch, classes=rng.integer(3, 20), _widths=widths)

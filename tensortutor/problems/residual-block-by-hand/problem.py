from tensortutor.grader.worksheets.authoring import Call, Count, Rng, Shape, Table, Worksheet, call

PARTS = ["First convolution", "First BN", "Second convolution", "Second BN", "Shortcut", "Total"]
worksheet = Worksheet(
    output=Shape("Shape of block A's output", batch_optional=True),
    parameters=Table("Parameters", PARTS, [Count("Block A"), Count("Block B")]),
)


@worksheet.example
def lesson(rng: Rng) -> Call:
    return call(input_shape=(32, 64, 64), output_channels=64, stride=2)


@worksheet.variant
def drawn(rng: Rng) -> Call:
    input_shape = (4 * rng.integer(2, 8), rng.integer(14, 60), rng.integer(14, 60))
    return call(input_shape=input_shape, output_channels=2 * rng.integer(17, 40), stride=2)

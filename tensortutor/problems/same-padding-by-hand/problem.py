from tensortutor.grader.worksheets.authoring import Call, Count, Rng, Sizes, Table, Worksheet, call


def rows(_sizes: Sizes, _kernels: Sizes) -> list[str]:
    return [f"W = {size}, K = {kernel}" for size, kernel in zip(_sizes, _kernels, strict=True)]


worksheet = Worksheet(
    table=Table("Convolutions", rows, [Count("Valid output size"), Count("Same padding")])
)


@worksheet.example
def lesson(rng: Rng) -> Call:
    return call(_sizes=(28, 32), _kernels=(3, 5))


@worksheet.variant
def drawn(rng: Rng) -> Call:
    kernels = [rng.choice(sizes) for sizes in ([1, 3, 5], [7, 9, 11], [13, 15, 17, 19])]
    return call(_sizes=[rng.integer(24, 230) for _ in kernels], _kernels=kernels)

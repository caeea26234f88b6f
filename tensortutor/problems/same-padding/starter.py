import math


def same_padding(size: int, kernel: int, stride: int = 1) -> tuple[int, int]:
    """How many zeros go before and after one axis."""
    raise NotImplementedError

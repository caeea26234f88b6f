import torch.nn.functional as F
from torch import Tensor

from tensortutor.grader.authoring import mistake


def reference(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    return F.pad(x, (left, right, top, bottom))


@mistake
def axes_swapped(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """`top` and `bottom` add columns, and `left` and `right` add rows. Rows are axis 2, and columns
    axis 3.
    """
    return reference(x, left, right, top, bottom)


@mistake
def top_and_bottom_swapped(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """The image starts at row `bottom`. Row 0 is the top, so it should start at row `top`."""
    return reference(x, bottom, top, left, right)


@mistake
def left_and_right_swapped(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """The image starts at column `right`. It should start at column `left`."""
    return reference(x, top, bottom, right, left)


@mistake
def both_ends_swapped(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """The image starts at row `bottom` and column `right`. It should start at `top` and `left`."""
    return reference(x, bottom, top, right, left)


@mistake
def image_in_the_corner(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """The result has the right size, but the image sits in its corner. It should start at row `top`
    and column `left`.
    """
    return reference(x, 0, top + bottom, 0, left + right)


@mistake
def image_centred(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """The image is centred in the result. It should start at row `top` and column `left`, even when
    the sides differ.
    """
    row, column = (top + bottom) // 2, (left + right) // 2
    return reference(x, row, top + bottom - row, column, left + right - column)


@mistake
def symmetric_padding(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """`top` and `left` are used on both ends of their axes. `bottom` and `right` may differ from
    them.
    """
    return reference(x, top, top, left, left)


@mistake
def near_sides_only(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """Nothing is added at the bottom or on the right. Each axis grows by both of its amounts."""
    return reference(x, top, 0, left, 0)


@mistake
def rows_only(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """Only rows are added. The columns on the left and right are missing."""
    return reference(x, top, bottom, 0, 0)


@mistake
def columns_only(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """Only columns are added. The rows at the top and bottom are missing."""
    return reference(x, 0, 0, left, right)


@mistake
def pads_with_ones(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """The border is filled with ones. It should be zeros."""
    return F.pad(x, (left, right, top, bottom), value=1)


@mistake
def image_never_copied(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """The result has the right size but is all zeros. Copy `x` into it, by assigning to a slice."""
    return reference(x * 0, top, bottom, left, right)


@mistake
def returns_the_input(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """You return the input as it came. Return the padded tensor."""
    return x


@mistake
def integer_result(x: Tensor, top: int, bottom: int, left: int, right: int) -> Tensor:
    """Your values are cut to whole numbers, because the zeros that you start from are integers.
    `x.new_zeros` gives them the dtype of `x`.
    """
    return reference(x, top, bottom, left, right).long()

"""General patterns in how a result is wrong. Each must show in every failing case."""

from collections.abc import Callable, Sequence

import numpy as np
from torch import Tensor

from tensortutor.grader.judge.compare import as_array, number_in, outside
from tensortutor.grader.judge.trial import Result
from tensortutor.grader.judge.windows import window_of
from tensortutor.grader.probes import networks
from tensortutor.grader.probes.functions import GRADIENT_OF
from tensortutor.grader.report import Diagnosis

Symptom = Callable[[Result], bool]

GRADIENT_CUT_OFF = Diagnosis(
    "gradient-cut-off",
    "No gradient flows back to one of the inputs. `.item()`, `.detach()`, `.data`, `.numpy()`, "
    "`torch.no_grad()` and `torch.tensor(...)` each cut a value off from its history.",
)


def _arrays(result: Result) -> tuple[np.ndarray, np.ndarray] | None:
    found = result.mismatch
    if found is None or found.kind not in ("shape", "values"):
        return None
    return as_array(found.expected).astype(np.float64), as_array(found.actual).astype(np.float64)


def _wrong_cells(result: Result) -> np.ndarray | None:
    return result.mismatch.wrong if result.mismatch else None


def _close(result: Result, wanted: np.ndarray, got: np.ndarray) -> bool:
    allowance = result.drawn.tolerance.allowance(wanted)
    return wanted.shape == got.shape and not outside(wanted, got, allowance).any()


def _returned_nothing(result: Result) -> bool:
    found = result.mismatch
    return bool(found and found.actual is None and found.label.startswith("output"))


def _numpy_array(result: Result) -> bool:
    found = result.mismatch
    return bool(found and isinstance(found.expected, Tensor) and type(found.actual) is np.ndarray)


def _python_values(result: Result) -> bool:
    found = result.mismatch
    return bool(
        found and isinstance(found.expected, Tensor) and type(found.actual) in (list, float)
    )


def _wrong_dtype(result: Result) -> bool:
    return bool(result.mismatch and result.mismatch.kind == "dtype")


def _is_gradient(result: Result) -> bool:
    return bool(result.mismatch and result.mismatch.label.startswith(GRADIENT_OF))


def _gradient_cut_off(result: Result) -> bool:
    arrays = _arrays(result)
    is_cut = _is_gradient(result) and arrays is not None and not arrays[1].any()
    return is_cut or result.actual.outcome.cause == "gradient-cut-off"


def _not_finite(result: Result) -> bool:
    if arrays := _arrays(result):
        return bool(np.isfinite(arrays[0]).all() and not np.isfinite(arrays[1]).all())
    number = number_in(result.mismatch.actual) if result.mismatch else None
    return number is not None and not np.isfinite(number)


def _transposed(result: Result) -> bool:
    arrays = _arrays(result)
    if arrays is None or arrays[0].ndim < 2:
        return False
    return _close(result, arrays[0].swapaxes(-1, -2), arrays[1])


def _reshaped(result: Result) -> bool:
    arrays = _arrays(result)
    if arrays is None or arrays[0].shape == arrays[1].shape:
        return False
    return _close(result, arrays[0].ravel(), arrays[1].ravel())


def _reordered(result: Result) -> bool:
    arrays = _arrays(result)
    if arrays is None or arrays[0].size < 2:
        return False
    return _close(result, np.sort(arrays[0], axis=None), np.sort(arrays[1], axis=None))


def _scaled(result: Result) -> bool:
    arrays = _arrays(result)
    if arrays is None or arrays[0].shape != arrays[1].shape or np.count_nonzero(arrays[0]) < 3:
        return False
    wanted, got = arrays
    factor = (wanted * got).sum() / (wanted * wanted).sum()
    return bool(factor != 0 and np.ptp(wanted) > 0 and _close(result, wanted, got / factor))


def _rounded(result: Result) -> bool:
    arrays = _arrays(result)
    if arrays is None or arrays[0].shape != arrays[1].shape or not arrays[1].any():
        return False
    wanted, got = arrays
    return any(np.array_equal(got, cut(wanted)) for cut in (np.trunc, np.floor, np.round))


def _border(result: Result) -> bool:
    window, wrong = window_of(result.drawn), _wrong_cells(result)
    if window is None or wrong is None or wrong.ndim < 2 or _is_gradient(result):
        return False
    rows, columns = (max(1, -(-p // s)) for p, s in zip(window.padding, window.stride, strict=True))
    return not wrong[..., rows:-rows, columns:-columns].any()


def _has_interior(result: Result) -> bool:
    wrong = _wrong_cells(result)
    return wrong is not None and not wrong[..., 1:-1, 1:-1].all() and wrong.sum() > 2


def _cropped(result: Result) -> bool:
    """Whether the two agree where they overlap, though their last two axes differ in size."""
    arrays = _arrays(result)
    if arrays is None or window_of(result.drawn) is None or _is_gradient(result):
        return False
    wanted, got = arrays
    if wanted.shape == got.shape or wanted.ndim != got.ndim or wanted.shape[:-2] != got.shape[:-2]:
        return False
    rows, columns = map(min, wanted.shape[-2:], got.shape[-2:])
    return _close(result, wanted[..., :rows, :columns], got[..., :rows, :columns])


def _size_only(result: Result) -> bool:
    arrays = _arrays(result)
    return arrays is not None and arrays[1].size > 3


def _at(label: str) -> Symptom:
    return lambda result: bool(result.mismatch and result.mismatch.label == label)


def _always(result: Result) -> bool:
    return True


def _row(
    name: str, symptom: Symptom, message: str, witness: Symptom = _always
) -> tuple[Diagnosis, Symptom, Symptom]:
    """`witness` must hold for some case: one in which the symptom could not be an accident."""
    return Diagnosis(name, message), symptom, witness


PLAIN = (
    _row(
        "returned-nothing",
        _returned_nothing,
        "Your code returns nothing. Check that every path through it ends in `return`.",
    ),
    _row(
        "numpy-array",
        _numpy_array,
        "Your code returns a NumPy array where a tensor is wanted. `torch.from_numpy` converts.",
    ),
    _row(
        "not-a-tensor",
        _python_values,
        "Your code returns plain Python values where a tensor is wanted. `torch.stack` joins "
        "tensors, and keeps their gradients.",
    ),
    _row(
        "input-modified",
        lambda result: bool(result.changed),
        "Your code changes its input. Operations such as `x += ...`, `x[...] = ...` and those "
        "that end in `_` write into the caller's tensor, also through a view or a slice.",
    ),
    (GRADIENT_CUT_OFF, _gradient_cut_off, _always),
)
OF_FORM = (
    _row(
        "not-a-number",
        _not_finite,
        "Your result holds NaN or infinity. Look for 0 / 0, `log(0)`, an `exp` that overflows, or "
        "a starting value that is never replaced.",
    ),
    _row("wrong-dtype", _wrong_dtype, "Your result has the wrong dtype. Convert it with `.to`."),
    _row(
        "height-and-width-swapped",
        _transposed,
        "Your values are right, but the last two axes, height and width, are swapped.",
    ),
    _row(
        "right-values-wrong-shape",
        _reshaped,
        "Your values are right and in the right order, but the shape is not. Look for a missing "
        "or extra axis, or sizes given to `reshape` in the wrong order.",
    ),
)
OF_VALUES = (
    _row(
        "values-out-of-order",
        _reordered,
        "Your result holds the right values in the wrong places. `reshape` and `view` only cut "
        "the values up anew; to exchange axes, use `permute`. Check the order of your indices too.",
    ),
    _row(
        "constant-factor",
        _scaled,
        "Your result is the right one times a constant. Check what you divide or multiply by.",
    ),
    _row(
        "rounded",
        _rounded,
        "Your values are cut to whole numbers. Look for `//`, or a result tensor of integers.",
    ),
    _row(
        "wrong-output-size",
        _cropped,
        "Your values are right, but there are too few or too many rows or columns. Check the "
        "output size, floor((size − kernel + 2 · padding) / stride) + 1, for each axis.",
        _size_only,
    ),
    _row(
        "wrong-at-the-border",
        _border,
        "Your result is right except at its border. Check the padding, and where your loops stop.",
        _has_interior,
    ),
    _row(
        "gradient-differs",
        _is_gradient,
        "Your output is right, but its gradient is not. Part of the computation is hidden from "
        "autograd, or reaches the result by another route than the one that is meant.",
    ),
    _row(
        "training-mode-differs",
        _at(networks.TRAIN_OUTPUT),
        "Your network is right in eval mode but not in training mode. Only batch norm should "
        "differ between them, and it should follow `self.training`.",
    ),
    _row(
        "running-statistics",
        _at(networks.LATER_OUTPUT),
        "After a training pass your running statistics are off. Each batch norm needs its own, "
        "updated with momentum 0.1 and the unbiased variance.",
    ),
    _row(
        "parameters-without-gradient",
        _at(networks.UNTRAINED),
        "Some parameters get no gradient, so they would never learn. Look for a layer that is "
        "not used or is frozen, or for a `.detach()`.",
    ),
    _row(
        "norm-tensors-swapped",
        _at(networks.SWAPPED),
        "A batch norm has its scale and shift, or its mean and variance, the wrong way round.",
    ),
)


def first_symptom(
    rows: Sequence[tuple[Diagnosis, Symptom, Symptom]], failing: Sequence[Result]
) -> Diagnosis | None:
    for diagnosis, symptom, witness in rows:
        if failing and all(map(symptom, failing)) and any(map(witness, failing)):
            return diagnosis
    return None

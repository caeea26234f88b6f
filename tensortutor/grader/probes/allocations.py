"""Shows how much memory and work a computation takes, without a clock."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode


def allocations(compute: Callable[[], Any]) -> tuple[Any, list[torch.Size]]:
    """The result of `compute()`, and the shape of each tensor that it made. Views do not count."""
    with _Recorder() as recorder:
        return compute(), recorder.shapes


class _Recorder(TorchFunctionMode):
    def __init__(self) -> None:
        super().__init__()
        self.shapes: list[torch.Size] = []

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        is_new = isinstance(result, Tensor) and all(result is not given for given in args)
        if is_new and result._base is None:
            self.shapes.append(result.shape)
        return result

"""The `tensortutor` command, run in this process."""

import io
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from tensortutor.app.cli import main


def run(*arguments, typed=""):
    """Returns its exit `code`, and what it wrote to `out` and `err`."""
    with (
        patch("sys.argv", ["tensortutor", *map(str, arguments)]),
        patch("sys.stdin", io.StringIO(typed)),
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return SimpleNamespace(code=ended.value.code, out=out.getvalue(), err=err.getvalue())

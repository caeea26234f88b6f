"""What the commands that work on an installation share. Light to import, for `--help`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tensortutor.app.errors import Invalid

if TYPE_CHECKING:
    from tensortutor.app.settings import Settings
    from tensortutor.app.site import Site

DataOption = Annotated[
    Path | None,
    typer.Option(
        "--data",
        metavar="DIR",
        file_okay=False,
        help="The data folder. Default: TENSORTUTOR_DATA, or ./data.",
    ),
]


def load_settings(data: Path | None) -> "Settings":
    from pydantic import ValidationError

    from tensortutor.app.settings import Settings

    try:
        return Settings(data=data) if data else Settings()
    except ValidationError as error:
        faults = (f"TENSORTUTOR_{e['loc'][0]}".upper() + f": {e['msg']}" for e in error.errors())
        raise Invalid("\n".join(faults)) from None


def open_site(data: Path | None) -> "Site":
    from tensortutor.app.site import Site

    return Site(load_settings(data))

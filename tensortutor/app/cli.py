"""The `tensortutor` command: the `commands` of every feature, under one name."""

import sys

import typer

from tensortutor.app import features
from tensortutor.app.errors import AppError


def build() -> typer.Typer:
    cli = typer.Typer(
        help="A self-hosted PyTorch exercise platform.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in features.modules("commands"):
        cli.add_typer(module.commands)
    return cli


def main() -> None:
    try:
        build()(prog_name="tensortutor")
    except AppError as error:
        typer.echo(f"Error: {error.detail}", err=True)
        sys.exit(2)

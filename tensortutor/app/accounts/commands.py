from typing import Annotated

import typer

from tensortutor.app.accounts.roles import Role
from tensortutor.app.command_options import DataOption, open_site

commands = typer.Typer()


@commands.command()
def token(
    username: str,
    role: Annotated[Role | None, typer.Option(help="Give the user this role.")] = None,
    data: DataOption = None,
) -> None:
    """Print a bearer token with every scope. A new user is created, by default as a student."""
    from tensortutor.app.accounts import credentials, users
    from tensortutor.app.accounts.models import Kind

    with open_site(data) as site, site.sessions.begin() as db:
        user = users.find_user(db, username) or users.add_user(db, users.new_user(username))
        user.role = role or user.role
        _, secret = credentials.issue(db, user, Kind.TOKEN, name="Command line")
    typer.echo(secret)

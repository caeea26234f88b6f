from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()

Server = Annotated[
    str, typer.Option(metavar="URL", envvar="TENSORTUTOR_SERVER", help="The server's address.")
]
Token = Annotated[
    str,
    typer.Option(
        envvar="TENSORTUTOR_TOKEN",
        help="With problems:write, and for a whole course also courses:read and courses:write.",
    ),
]
Course = Annotated[
    int | None, typer.Option(metavar="ID", help="Needed if you teach more than one.")
]


@commands.command()
def new(
    slug: str,
    worksheet: Annotated[bool, typer.Option("--worksheet", help="Answered by hand.")] = False,
    copy: Annotated[
        str | None, typer.Option(metavar="SLUG", help="Start from a built-in or local problem.")
    ] = None,
    solution: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="FILE", help="Make a part of each function in a .py or .ipynb file."
        ),
    ] = None,
) -> None:
    """Write a working problem into problems/SLUG and reference/SLUG, under this folder."""
    from tensortutor.app.cli.grading.folders import write_new
    from tensortutor.app.cli.solution_file import write_from_solution

    if solution and (worksheet or copy):
        raise typer.BadParameter("--from cannot be combined with --worksheet or --copy.")
    kind = "worksheet" if worksheet else "code"
    for line in write_from_solution(slug, solution) if solution else write_new(slug, kind, copy):
        typer.echo(line)
    typer.echo(f"Edit these, then run: tensortutor verify {slug}")


@commands.command()
def push(
    server: Server,
    token: Token,
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SLUG_OR_DIR...]", help="Default: all under ./problems, and ./course.toml."
        ),
    ] = None,
    course: Course = None,
    shared: Annotated[
        bool | None,
        typer.Option(
            "--share/--no-share",
            help="Open to everyone on the server, or with --hold-back to its instructors.",
        ),
    ] = None,
    held_back: Annotated[
        bool | None,
        typer.Option(
            "--hold-back/--no-hold-back",
            help="Hide until an assignment opens, as a new problem is; or list it for practice.",
        ),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
    allow_lower: Annotated[
        bool,
        typer.Option("--allow-lower", help="Apply course.toml even if grades fall or it warns."),
    ] = False,
) -> None:
    """Publish problems on a server, and apply course.toml. Exits with 1 if any is refused."""
    from tensortutor.app.cli.course_folder import push_targets
    from tensortutor.app.cli.remote import connected

    audience = {"shared": shared, "held_back": held_back}
    with connected(server, token) as client:
        pushed = push_targets(
            client, targets or [], course, audience, dry_run=dry_run, allow_lower=allow_lower
        )
    raise typer.Exit(0 if pushed else 1)


@commands.command("export-course")
def export_course(
    server: Server,
    token: Token,
    folder: Annotated[Path, typer.Argument()] = Path(),
    course: Course = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace files that differ.")
    ] = False,
) -> None:
    """Write a server's course into a folder, as course.toml, lessons and problems."""
    from tensortutor.app.cli.course_folder import export_to
    from tensortutor.app.cli.remote import connected

    with connected(server, token) as client:
        export_to(client, course, folder, overwrite=overwrite)


@commands.command("copy-course")
def copy_course(
    title: str,
    server: Server,
    token: Token,
    shift_days: Annotated[int, typer.Option(metavar="DAYS", help="Move every date by this.")],
    course: Course = None,
) -> None:
    """Make next term's course on a server, with no students."""
    from tensortutor.app.cli.remote import accepted, chosen_course, connected

    with connected(server, token) as client:
        path = f"/api/v1/courses/{chosen_course(client, course)}/copy"
        copy = accepted(client.post(path, json={"title": title, "shift_days": shift_days}))
    typer.echo(f"Made course {copy['id']}, {copy['title']}.")

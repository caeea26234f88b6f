"""`push` and `export-course`: a course's folder, to the server and back."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import httpx
import typer

from tensortutor.app.cli.grading.lookup import Location, locate_all
from tensortutor.app.cli.pushing import not_published, preview_problems, push_problems
from tensortutor.app.cli.remote import accepted, chosen_course
from tensortutor.app.core.errors import Conflict, Invalid, NotFound
from tensortutor.app.core.zips import entries_in
from tensortutor.app.integrations.course_files.outline import as_text, read_outline
from tensortutor.app.integrations.course_files.schemas import as_json
from tensortutor.app.integrations.course_files.source import COURSE_FILE, Source
from tensortutor.grader.protocol.package import slugs_in

_DONE = {"add": "added", "change": "changed", "remove": "removed", "restore": "restored"}


def push_targets(
    client: httpx.Client,
    targets: list[str],
    course_id: int | None,
    audience: Mapping[str, object],
    *,
    dry_run: bool,
    allow_lower: bool,
) -> bool:
    """The course's file is tried first, so that a fault in it publishes nothing."""
    file, locations = _found(targets)
    if file:
        course_id = chosen_course(client, course_id)
        path, files = f"/api/v1/courses/{course_id}/files", as_json(_files_beside(file))
        trial = {**files, "dry_run": True, "unpublished": not_published(client, locations)}
        planned = accepted(client.put(path, json=trial))
        if dry_run or ((planned["lowered"] or _warns(planned)) and not allow_lower):
            preview_problems(client, locations)
            _report(planned, is_done=False)
            return dry_run
    if dry_run:
        preview_problems(client, locations)
        typer.echo("Nothing was changed.")
        return True
    are_published = push_problems(client, locations, {"course_id": course_id, **audience})
    if file and are_published:
        _report(
            accepted(client.put(path, json={**files, "allow_lower": allow_lower})), is_done=True
        )
    elif file:
        typer.echo(f"{COURSE_FILE} was not applied, as a problem was refused.")
    return are_published


def export_to(
    client: httpx.Client, course_id: int | None, folder: Path, *, overwrite: bool
) -> None:
    response = client.get(f"/api/v1/courses/{chosen_course(client, course_id)}/course.zip")
    if response.headers.get("content-type") != "application/zip":
        accepted(response)
    files = {folder / entry.path: entry.open().read() for entry in entries_in(response.content)}
    if outside := [path for path in files if not path.resolve().is_relative_to(folder.resolve())]:
        raise Invalid(f"{outside[0]} lies outside {folder}, so nothing was written.")
    new = [
        path for path, content in files.items() if not path.exists() or path.read_bytes() != content
    ]
    if not overwrite and (differing := [str(path) for path in new if path.exists()]):
        raise Conflict(
            f"These differ from the server's, so nothing was written: {', '.join(differing)}. "
            "Commit them and add --overwrite, or name another folder."
        )
    for path in new:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(files[path])
    typer.echo(f"Wrote {len(new)} of the course's {len(files)} files in {folder}.")


def _found(targets: list[str]) -> tuple[Path | None, list[Location]]:
    """A folder stands for its course.toml and all its problems."""
    files, locations = [], []
    for target in targets or ["."]:
        if target.endswith(".toml"):
            files.append(Path(target))
            continue
        if has_file := Path(target, COURSE_FILE).is_file():
            files.append(Path(target, COURSE_FILE))
        if any(slugs_in(Path(target))) or (targets and not has_file):
            locations += locate_all([target])
    if not files and not locations:
        raise NotFound(
            f"There is no problem under ./problems, and no {COURSE_FILE}. "
            "`tensortutor new` writes a problem, and `tensortutor export-course` a course."
        )
    if len(set(files)) > 1:
        raise Invalid("Push one course at a time.")
    return files[0] if files else None, locations


def _files_beside(file: Path) -> dict[str, bytes]:
    """Only those that it names."""
    files = {COURSE_FILE: as_text(str(file), file.read_bytes()).encode()}

    def open_file(name: str) -> bytes | None:
        path = file.parent / name
        return path.read_bytes() if path.is_file() else None

    source = Source(files[COURSE_FILE].decode())
    files |= read_outline(source, open_file).files
    source.check()
    return files


def _warns(pushed: dict[str, Any]) -> bool:
    return any(change["warning"] for change in pushed["changes"])


def _report(pushed: dict[str, Any], *, is_done: bool) -> None:
    def falling(count: int) -> str:
        return f"{count:,} grade{'s' * (count > 1)} {'fell' if is_done else 'would fall'}"

    for change in pushed["changes"]:
        action = _DONE[change["action"]] if is_done else change["action"]
        lowered = f" ({falling(change['lowered'])})" if change["lowered"] else ""
        typer.echo(f"{action:<9}  {change['what']}{lowered}")
        if change["warning"]:
            typer.echo(f"  warning: {change['warning']}")
    if not pushed["changes"]:
        typer.echo(f"unchanged  {COURSE_FILE}")
    for title in pushed["kept"]:
        typer.echo(f"kept       {title}, which is not in {COURSE_FILE}")
    if not is_done:
        lowered = pushed["lowered"]
        outlook = (
            f"{falling(lowered)}, which needs --allow-lower" if lowered else "No grade would fall"
        )
        if _warns(pushed) and not lowered:
            outlook += ", but a change with a warning needs --allow-lower"
        typer.echo(f"Nothing was changed. {outlook}.")

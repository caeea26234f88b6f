import io
import json
from zipfile import ZipFile

import pytest
from sqlalchemy import select

from tensortutor.app.core.database import Base
from tensortutor.app.submissions.models import Submission
from tests.support.accounts import who_is
from tests.support.commands import run
from tests.support.doubling import HALF_RIGHT, RIGHT
from tests.support.responses import succeeded
from tests.support.world import SLUG, STAFFS_OWN, STUDENTS_OWN, all_rows


def unpack(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_an_export_holds_the_users_work_and_nothing_else(db, world, client_for, admin):
    files = unpack(client_for(world.student).get("/api/v1/me/export").content)
    assert files[f"submissions/{SLUG}/1.py"] == world.code
    records = {name[8:-5]: json.loads(text) for name, text in files.items() if "records/" in name}
    assert [user["username"] for user in records["users"]] == ["student"]
    assert [member["user_id"] for member in records["members"]] == [world.student.id]
    assert len(records["grades"]) == len(records["submissions"]) == 1
    assert STUDENTS_OWN in records["campus_identities"][0]["subject"]
    assert "audit_entries" not in records
    everything = "".join(files.values())
    for private in (
        str(db.scalar(select(Submission.seed))),
        STAFFS_OWN,
        "hash",
        '"digest"',
        "salt",
    ):
        assert private not in everything

    by_admin = client_for(admin).get(f"/api/v1/users/{world.student.id}/export")
    assert unpack(by_admin.content) == files
    for other in (world.classmate, world.instructor):
        theirs = unpack(client_for(other).get("/api/v1/me/export").content)
        assert STUDENTS_OWN not in "".join(theirs.values())


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_deleting_leaves_no_trace_of_the_user_and_keeps_what_others_need(
    site, world, client_for, admin
):
    boss, theirs = client_for(admin), client_for(world.student)
    path = f"/admin/users/{world.student.id}/delete"
    assert boss.post(path, data={"confirmation": "classmate"}).status_code == 422
    assert who_is(theirs) == "student"

    assert "The user is deleted." in boss.post(path, data={"confirmation": "student"}).text
    assert who_is(theirs) is None
    assert STUDENTS_OWN not in str(all_rows(site))
    assert boss.delete(f"/api/v1/users/{world.instructor.id}").status_code == 204
    assert client_for(world.classmate).get(f"/api/v1/problems/{SLUG}").status_code == 200


def test_a_deleted_exam_keeps_only_its_results_out_of_an_export(room, client_for, admin):
    practice = room.sent(HALF_RIGHT, -40)
    exam = room.assign(exam={"minutes": 60})
    succeeded(room.learner.post(f"{exam}/start"))
    sat = room.sent(RIGHT)
    succeeded(room.learner.post(f"{exam}/finish"))
    override = {"points": 7, "comment": "Unreleased remark"}
    succeeded(room.teacher.put(f"{exam}/grades/{room.member.id}/double/override", json=override))
    assert room.learner.get("/api/v1/me/export").status_code == 409
    succeeded(room.teacher.delete(exam))

    exported = room.learner.get("/api/v1/me/export")
    assert exported.status_code == 200
    files = unpack(exported.content)
    assert files[f"submissions/double/{sat}.py"] == RIGHT
    assert [each["id"] for each in json.loads(files["records/submissions.json"])] == [practice]
    everything = "".join(files.values())
    assert "Unreleased remark" not in everything and '"points"' not in everything
    by_admin = client_for(admin).get(f"/api/v1/users/{room.student.id}/export")
    assert "Unreleased remark" in "".join(unpack(by_admin.content).values())


def test_no_table_can_block_a_deletion(site):
    removed = {"users"}
    for table in Base.metadata.sorted_tables:
        for key in table.foreign_keys:
            if key.column.table.name in removed:
                assert key.ondelete in ("CASCADE", "SET NULL"), key.parent
                if key.ondelete == "CASCADE":
                    removed.add(table.name)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_the_commands_export_and_delete(settings, client_for, student, tmp_path):
    here, file = ("--data", settings.data), tmp_path / "student.zip"
    assert run("export-user", "Student", file, *here).code == 0
    assert "Sample Student" in unpack(file.read_bytes())["records/users.json"]
    assert "File exists" in run("export-user", "student", file, *here).err
    assert run("delete-user", "student", *here, typed="n\n").code == 1
    assert run("delete-user", "student", *here, typed="y\n").code == 0
    assert "no user named student" in run("delete-user", "student", "--yes", *here).err

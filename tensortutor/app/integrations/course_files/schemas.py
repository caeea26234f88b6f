from base64 import b64encode
from collections.abc import Mapping
from typing import Literal

from pydantic import Base64Bytes, BaseModel, Field

from tensortutor.app.core.fields import Input, Line, Text
from tensortutor.grader.protocol.layout import picture_type


class CourseFiles(Input):
    files: dict[Line, Text] = Field(
        description="course.toml and the lessons that it names, by path.",
        examples=[{"course.toml": 'tracks = ["cnn"]\n'}],
    )
    pictures: dict[Line, Base64Bytes] = Field(
        default={}, description="The lessons', by path, in Base64.", examples=[{}]
    )

    def open(self, path: str) -> bytes | None:
        return self.files[path].encode() if path in self.files else self.pictures.get(path)


class Push(CourseFiles):
    dry_run: bool = Field(default=False, description="Only say what would change.")
    allow_lower: bool = Field(
        default=False,
        description="If false, a push that would lower grades, or has a warning, gets a 409.",
    )
    unpublished: list[Line] = Field(
        default=[], description="For a dry run: problems that you will publish first."
    )


class Change(BaseModel):
    action: Literal["add", "change", "remove", "restore"]
    what: str = Field(examples=["Homework 1: attempt_limit from 5 to 3"])
    lowered: int = Field(default=0, description="How many grades it lowers or removes.")
    warning: str = Field(default="", description="What else it does that may not be meant.")


class Pushed(BaseModel):
    changes: list[Change]
    lowered: int
    kept: list[str] = Field(
        description="The titles of assignments that are not in the file. They stay."
    )


def as_json(files: Mapping[str, bytes]) -> dict[str, dict[str, str]]:
    """The fields of CourseFiles."""
    return {
        "files": {path: each.decode() for path, each in files.items() if not picture_type(path)},
        "pictures": {
            path: b64encode(each).decode() for path, each in files.items() if picture_type(path)
        },
    }

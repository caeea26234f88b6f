from pydantic import Field

from tensortutor.app.settings import Section


class SubmissionSettings(Section):
    submissions_per_minute: int = Field(30, ge=1)
    runs_per_minute: int = Field(60, ge=1)

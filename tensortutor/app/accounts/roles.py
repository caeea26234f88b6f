"""What an account may do on the server as a whole, and what a token may be limited to."""

from enum import StrEnum


class Role(StrEnum):
    """Instructors may create courses and problems. Rights in a course come from membership."""

    STUDENT = "student"
    INSTRUCTOR = "instructor"
    ADMIN = "admin"

    def covers(self, other: "Role") -> bool:
        ranks = list(Role)
        return ranks.index(self) >= ranks.index(other)


class Scope(StrEnum):
    """A scope only narrows: a token never does more than its user could."""

    PROBLEMS_READ = "problems:read"
    PROBLEMS_WRITE = "problems:write"
    SUBMISSIONS_READ = "submissions:read"
    SUBMISSIONS_WRITE = "submissions:write"
    COURSES_READ = "courses:read"
    COURSES_WRITE = "courses:write"
    GRADES_READ = "grades:read"
    GRADES_WRITE = "grades:write"
    USERS_READ = "users:read"
    USERS_WRITE = "users:write"
    METRICS_READ = "metrics:read"
    ADMIN = "admin"

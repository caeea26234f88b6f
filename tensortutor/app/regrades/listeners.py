from sqlalchemy.orm import Session

from tensortutor.app.courses.models import Member
from tensortutor.app.courses.signals import members_changed
from tensortutor.app.regrades.lifecycle import catch_up


@members_changed.connect
def regrade_their_earlier_work(session: Session, members: list[Member]) -> None:
    session.flush()
    catch_up(session, members[0].course_id, Member.id.in_([member.id for member in members]))

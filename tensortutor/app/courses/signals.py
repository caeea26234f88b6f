from tensortutor.app.courses.models import Course, Member
from tensortutor.app.events import Signal

# Their account, role or activity changed, and with it which work counts.
members_changed = Signal[list[Member]]()
# Its time zone changed, or it was archived or reopened, and with that its deadlines.
course_times_changed = Signal[Course]()

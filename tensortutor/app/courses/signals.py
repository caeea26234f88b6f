from tensortutor.app.courses.models import Course, Member
from tensortutor.app.events import Signal

# Their account, role or activity changed, and with it which work counts.
members_changed = Signal[list[Member]]()
# Its time zone changed, or it was reopened, and with that its deadlines.
course_times_changed = Signal[Course]()
# (kept, gone): two places turn out to be one person's, and the second is about to be deleted.
members_merging = Signal[tuple[Member, Member]]()

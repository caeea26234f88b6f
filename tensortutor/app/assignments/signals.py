from tensortutor.app.assignments.models import Assignment
from tensortutor.app.events import Signal

# It is new, or its opening or its problems changed, so that other work may count.
reach_changed = Signal[Assignment]()

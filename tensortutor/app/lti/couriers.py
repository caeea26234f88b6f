from tensortutor.app.lti.roster import read_roster
from tensortutor.app.lti.scores import send_score
from tensortutor.app.outbox.models import Errand

COURIERS = {Errand.SCORE: send_score, Errand.ROSTER: read_roster}

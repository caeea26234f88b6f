"""A form that is sent again, because its answer was lost, takes effect once."""

from sqlalchemy import event, update
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import Credential
from tensortutor.app.core.errors import Conflict


def take_once(session: Session, credential: Credential, key: str) -> None:
    """The key is stored in the form's own transaction, so a refused form can be sent again."""
    # A route may name several permissions.
    if session.info.get("form_key"):
        return
    key = session.info["form_key"] = key[:64]
    if credential.form_key == key:
        raise _done_already()
    is_new = Credential.id == credential.id, Credential.form_key.is_distinct_from(key)
    stored = update(Credential).where(*is_new).values(form_key=key).returning(Credential.id)

    # Not sooner, as it takes a lock. The first may still have been running when this one came.
    @event.listens_for(session, "before_commit", once=True)
    def store(_: Session) -> None:
        if session.connection().scalar(stored) is None:
            raise _done_already()


def _done_already() -> Conflict:
    return Conflict("That had reached the server the first time, and is done.", code="done-already")

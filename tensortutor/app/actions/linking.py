"""Linking an account with a campus identity, for someone who has just proven both."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from tensortutor.app.accounts.models import User
from tensortutor.app.accounts.roles import Role
from tensortutor.app.actions.account_merging import merge_accounts
from tensortutor.app.core.database import lock
from tensortutor.app.core.errors import Conflict
from tensortutor.app.integrations.campus import identities
from tensortutor.app.integrations.campus.claims import Person
from tensortutor.app.integrations.campus.models import CampusIdentity, Provider
from tensortutor.app.integrations.lti.models import Identity
from tensortutor.app.integrations.lti.rights import has_rights_beyond


@dataclass(frozen=True)
class Link:
    user: User
    person: Person
    kept: User
    # Where the identity has an account of its own, one of the two is merged into the other.
    closed: User | None


def plan(session: Session, user: User, person: Person) -> Link:
    other = identities.account_of(session, person)
    linked = select(CampusIdentity).filter_by(issuer=person.issuer, user_id=user.id)
    if other is not user and session.scalar(linked):
        raise Conflict("This account is linked with another campus identity. Unlink that first.")
    if other is None or other is user:
        return Link(user, person, user, None)
    # Staff's rights outrank a password, and a password the name that an account happens to have.
    closed, kept = sorted(
        (user, other), key=lambda each: (each.role is not Role.STUDENT, each.has_password)
    )
    _check_may_merge(session, kept, closed)
    return Link(user, person, kept, closed)


def _check_may_merge(session: Session, kept: User, closed: User) -> None:
    if closed.role is not Role.STUDENT:
        raise Conflict("Both accounts have staff's rights. Ask an admin to unlink one of them.")
    from_lms = select(Identity).where(Identity.user_id.in_((kept.id, closed.id)))
    launched = {identity.user: identity.platform_id for identity in session.scalars(from_lms)}
    if len(launched) == 2:
        raise Conflict("Your campus identity is linked with another account from an LMS already.")
    # An LMS's staff can act as its users, and must gain no rights over this server by that.
    if launched and kept.role is not Role.STUDENT:
        raise Conflict("An account from an LMS cannot be linked with an instructor's or admin's.")
    # Whoever launched as this account may have set its password, or made its tokens.
    if kept in launched and has_rights_beyond(session, launched[kept], closed):
        raise Conflict(
            "One account is among the staff of a course, and would get the password of the one "
            "from an LMS. Give it a password of its own and campus sign-on, then link from the LMS."
        )


def carry_out(session: Session, provider: Provider, link: Link) -> User:
    lock(session, provider)
    # The plan was made before the lock.
    link = plan(session, link.user, link.person)
    if link.closed:
        merge_accounts(session, link.kept, link.closed)
    identities.attach(session, link.person, link.kept)
    return link.kept

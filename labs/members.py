"""Every change to who is in a lab. Each locks the lab, so two at once cannot break a rule."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from labs import links
from labs.models import Invitation, Lab, Membership, Role, User

INVITATION_LIFETIME = timedelta(days=7)


class Declined(Exception):
    """The message says why, and what to do instead."""


@transaction.atomic
def found_lab(name: str, owner: User) -> Lab:
    lab = Lab.objects.create(name=name)
    lab.memberships.create(user=owner, role=Role.OWNER)
    return lab


@transaction.atomic
def invite(actor: User, lab: Lab, email: str, role: int) -> str:
    """The address of an invitation, which replaces any earlier one for `email`."""
    issuer = _lock_as_owner(lab, actor)
    Invitation.objects.filter(lab=lab, email=email).delete()
    invitation = Invitation(lab=lab, issuer=issuer, email=email, role=role)
    return links.issue(invitation, "join", INVITATION_LIFETIME)


@transaction.atomic
def accept(invitation: Invitation, user: User) -> bool:
    """Spend the invitation on `user`, who is saved only if it was still open."""
    _lock(invitation.lab)
    spent, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if spent:
        if user.pk is None:
            user.save()
        invitation.lab.memberships.get_or_create(user=user, defaults={"role": invitation.role})
    return bool(spent)


@transaction.atomic
def set_role(actor: User, member: Membership, role: int) -> None:
    _lock_as_owner(member.lab, actor)
    if role < Role.OWNER:
        _keep_an_owner(member)
        member.invitations.all().delete()
        member.password_links.all().delete()
    if current := Membership.objects.filter(pk=member.pk).first():
        current.role = role
        current.save(update_fields=["role"])


@transaction.atomic
def remove(actor: User, member: Membership) -> None:
    if member.user == actor:
        _lock(member.lab)
    else:
        _lock_as_owner(member.lab, actor)
    _keep_an_owner(member)
    Invitation.objects.filter(lab=member.lab, email=member.user.email).delete()
    member.user.onetimelink_set.filter(issuer__lab=member.lab).delete()
    member.delete()


@transaction.atomic
def password_link(actor: User, member: Membership) -> str:
    issuer = _lock_as_owner(member.lab, actor)
    if not resettable_by(actor).filter(pk=member.user_id).exists():
        raise Declined(
            "You can make a password link only for someone else, and only if you own every lab"
            " that they are in. “Forgot your password?” on the sign-in page shows the other ways."
        )
    return links.new_link(member.user, issuer)


def resettable_by(owner: User) -> QuerySet[User]:
    """A password link gives its maker the account, so it must open no lab that is not theirs."""
    owned = owner.memberships.filter(role=Role.OWNER).values("lab")
    elsewhere = Membership.objects.exclude(lab__in=owned).values("user")
    members = Membership.objects.filter(lab__in=owned).values("user")
    return User.objects.filter(pk__in=members).exclude(pk__in=elsewhere).exclude(pk=owner.pk)


def _lock(lab: Lab) -> None:
    """SQLite ignores this, and lets one transaction run at a time."""
    Lab.objects.select_for_update(no_key=True).get(pk=lab.pk)


def _lock_as_owner(lab: Lab, actor: User) -> Membership:
    """The view has checked the role, but it may have been taken away while we waited."""
    _lock(lab)
    owner = lab.memberships.filter(user=actor, role=Role.OWNER).first()
    if owner is None:
        raise PermissionDenied
    return owner


def _keep_an_owner(member: Membership) -> None:
    if not member.lab.memberships.filter(role=Role.OWNER).exclude(pk=member.pk).exists():
        raise Declined("A lab needs an owner. Make someone else an owner first.")

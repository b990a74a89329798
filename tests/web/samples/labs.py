import uuid

from labs import members
from labs.models import Invitation, Membership, Role, User


def _member(run):
    user = User.objects.create(email=f"{uuid.uuid4()}@example.org", name="Student")
    return Membership.objects.create(lab=run.lab, user=user, role=Role.VIEWER)


def _invitation(run):
    members.invite(run.author, run.lab, "invited@example.org", Role.VIEWER)
    return Invitation.objects.get(lab=run.lab)


OBJECTS = {Membership: _member, Invitation: _invitation}
POSTED = {
    "invite": {"email": "new@example.org", "role": Role.EDITOR},
    "rename_lab": {"name": "Marsh lab"},
    "set_role": {"role": Role.EDITOR},
}
OUTSIDE = {
    **dict.fromkeys(["healthz", "sign_in", "sign_out", "forgot_password"], "public"),
    **dict.fromkeys(["manual", "help", "help_picture"], "public"),
    **dict.fromkeys(["welcome", "reset_password", "join"], "public"),  # each takes a secret token
    **dict.fromkeys(["home", "account", "change_password", "new_lab"], "signed in"),
}

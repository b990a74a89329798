"""The members page, and what is done from it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.mail import send_mail
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.http import require_POST

from labs import members
from labs.access import MemberRequest, requires
from labs.forms import InvitationForm, LabForm, RoleForm
from labs.models import Invitation, Lab, Membership, Role

logger = logging.getLogger(__name__)


@requires(Role.VIEWER, Lab)
def page(request: MemberRequest, lab: Lab) -> HttpResponse:
    return _page(request, lab, **request.session.pop(f"link {lab.pk}", {}))


def _show_once(request: MemberRequest, lab: Lab, **shown: Any) -> HttpResponse:
    """After a redirect, since reloading a POST would replace a link that was already passed on."""
    request.session[f"link {lab.pk}"] = shown
    return redirect("members", lab.pk)


def _page(request: MemberRequest, lab: Lab, status: int = 200, **shown: Any) -> HttpResponse:
    context = {
        "lab": lab,
        "members": lab.memberships.select_related("user").order_by("-role", Lower("user__name")),
        "resettable": members.resettable_by(request.user),
        "invitations": Invitation.objects.filter(lab=lab).order_by("-created_at"),
        "now": timezone.now(),
        "roles": Role.choices,
        "invitation_form": InvitationForm(),
        "lab_form": LabForm(initial={"name": lab.name}),
        "has_mail": bool(settings.EMAIL_HOST),
        "is_private": not settings.SITE_URL,
    }
    return render(request, "labs/members.html", context | shown, status=status)


@requires(Role.OWNER, Lab)
@require_POST
def rename(request: MemberRequest, lab: Lab) -> HttpResponse:
    form = LabForm(request.POST)
    if not form.is_valid():
        return _page(request, lab, 422, lab_form=form)
    lab.name = form.cleaned_data["name"]
    lab.save()
    messages.success(request, "The lab is renamed.")
    return redirect("members", lab.pk)


@requires(Role.OWNER, Lab)
@require_POST
def invite(request: MemberRequest, lab: Lab) -> HttpResponse:
    form = InvitationForm(request.POST)
    if form.is_valid() and lab.memberships.filter(user__email=form.cleaned_data["email"]).exists():
        form.add_error("email", "A member already uses this address.")
    if not form.is_valid():
        return _page(request, lab, 422, invitation_form=form)
    email = form.cleaned_data["email"]
    link = members.invite(request.user, lab, email, form.cleaned_data["role"])
    mailed = bool(settings.EMAIL_HOST) and _mail_invitation(request, lab, email, link)
    return _show_once(request, lab, link=link, invited=email, mailed=mailed)


def _mail_invitation(request: MemberRequest, lab: Lab, email: str, link: str) -> bool:
    subject = " ".join(f"Join {lab.name} on Logitweb".split())
    context = {"inviter": request.user, "lab": lab, "link": link}
    try:
        send_mail(subject, render_to_string("labs/mail/invitation.txt", context), None, [email])
    except (OSError, ValueError) as error:
        logger.warning("An invitation could not be mailed: %s", error)
        messages.error(request, "The email could not be sent. The server's log says why.")
        return False
    return True


@requires(Role.OWNER, Invitation)
@require_POST
def revoke(request: MemberRequest, invitation: Invitation) -> HttpResponse:
    invitation.delete()
    messages.success(request, f"The invitation for {invitation.email} no longer works.")
    return redirect("members", invitation.lab_id)


@requires(Role.OWNER, Membership)
@require_POST
def set_role(request: MemberRequest, member: Membership) -> HttpResponse:
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    role = Role(form.cleaned_data["role"])
    with _telling_why_not(request):
        members.set_role(request.user, member, role)
        messages.success(request, f"{member.user.name} now has the role of {role.label.lower()}.")
    return redirect("members", member.lab_id)


@requires(Role.OWNER, Membership)
@require_POST
def password_link(request: MemberRequest, member: Membership) -> HttpResponse:
    with _telling_why_not(request):
        link = members.password_link(request.user, member)
        return _show_once(request, member.lab, link=link, person=member.user.name)
    return redirect("members", member.lab_id)


@requires(Role.OWNER, Membership)
def remove(request: MemberRequest, member: Membership) -> HttpResponse:
    return _confirm_removal(request, member)


@requires(Role.VIEWER, Lab)
def leave(request: MemberRequest, lab: Lab) -> HttpResponse:
    return _confirm_removal(request, get_object_or_404(Membership, lab=lab, user=request.user))


def _confirm_removal(request: MemberRequest, member: Membership) -> HttpResponse:
    lab, is_leaving = member.lab, member.user == request.user
    if request.method != "POST":
        context = {"lab": lab, "member": member, "is_leaving": is_leaving}
        return render(request, "labs/remove.html", context)
    with _telling_why_not(request):
        members.remove(request.user, member)
        if is_leaving:
            messages.success(request, f"You have left {lab.name}.")
            return redirect("home")
        messages.success(request, f"{member.user.name} is removed. Their work stays in the lab.")
    return redirect("members", lab.pk)


@contextmanager
def _telling_why_not(request: MemberRequest) -> Iterator[None]:
    try:
        yield
    except members.Declined as reason:
        messages.error(request, str(reason))

"""Finding, making and joining a lab."""

from django.contrib.auth import login
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from labs import links, members
from labs.access import MemberRequest, public, signed_in
from labs.forms import LabForm, NewAccountForm
from labs.models import Invitation, User
from labs.views.accounts import BACKEND


@signed_in
def home(request: MemberRequest) -> HttpResponse:
    labs = request.user.labs
    lab = next((lab for lab in labs if lab.pk == request.user.last_lab_id), labs.first())
    return redirect("lab", lab.pk) if lab else redirect("new_lab")


@signed_in
def new_lab(request: MemberRequest) -> HttpResponse:
    form = LabForm(request.POST or None)
    if not form.is_valid():
        return render(request, "labs/new_lab.html", {"form": form})
    return redirect("lab", members.found_lab(form.cleaned_data["name"], request.user).pk)


@public
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Holding the link is what admits someone. The address that it was meant for plays no part."""
    invitation = links.live(Invitation, token).first()
    if invitation is None:
        return _spent(request)
    if isinstance(request.user, User):
        return _join_signed_in(request, invitation, request.user)
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        user = form.unsaved_user()
        try:
            if not members.accept(invitation, user):
                return _spent(request)
        except IntegrityError:
            form.full_clean()  # someone has just taken the address
        else:
            login(request, user, BACKEND)
            return redirect("lab", invitation.lab_id)
    return render(request, "labs/join.html", {"invitation": invitation, "form": form})


def _join_signed_in(request: HttpRequest, invitation: Invitation, user: User) -> HttpResponse:
    is_member = user.labs.contains(invitation.lab)
    if is_member or request.method != "POST":
        return render(request, "labs/join.html", {"invitation": invitation, "is_member": is_member})
    if not members.accept(invitation, user):
        return _spent(request)
    return redirect("lab", invitation.lab_id)


def _spent(request: HttpRequest) -> HttpResponse:
    return render(request, "labs/spent_invitation.html", status=410)

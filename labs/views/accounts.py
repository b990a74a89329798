"""Signing in and out, and a person's own name and password."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from labs import links, members
from labs.access import MemberRequest, public, signed_in
from labs.forms import MailedResetForm, PasswordForm, ProfileForm, SetUpForm
from labs.models import OneTimeLink, User

BACKEND = "django.contrib.auth.backends.ModelBackend"


class ChangePassword(SuccessMessageMixin, auth.PasswordChangeView):  # type: ignore[type-arg]
    template_name = "labs/change_password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed, and you are signed out everywhere else."


class MailReset(SuccessMessageMixin, auth.PasswordResetView):  # type: ignore[type-arg]
    form_class = MailedResetForm
    template_name = "labs/forgot_password.html"
    subject_template_name = "labs/mail/reset_subject.txt"
    email_template_name = "labs/mail/reset.txt"
    extra_email_context = {"address": links.address}  # never the host that the request names
    success_url = reverse_lazy("sign_in")
    success_message = (
        "If that address has an account, a link is on its way. One is sent every five minutes at"
        " most, so look in your spam folder before you ask again."
    )


sign_in = public(
    auth.LoginView.as_view(
        template_name="labs/sign_in.html", extra_context={"has_accounts": User.objects.exists}
    )
)
sign_out = public(auth.LogoutView.as_view())
change_password = signed_in(ChangePassword.as_view())
reset_password = public(
    auth.PasswordResetConfirmView.as_view(
        template_name="labs/reset_password.html",
        post_reset_login=True,
        post_reset_login_backend=BACKEND,
        success_url=reverse_lazy("home"),
    )
)


@public
def forgot_password(request: HttpRequest) -> Any:
    if settings.EMAIL_HOST:
        return MailReset.as_view()(request)
    return render(request, MailReset.template_name)


@signed_in
def account(request: MemberRequest) -> HttpResponse:
    form = ProfileForm(request.user, request.POST or None)
    if not form.is_valid():
        return render(request, "labs/account.html", {"form": form})
    request.user.name, request.user.email = form.cleaned_data["name"], form.cleaned_data["email"]
    request.user.save(update_fields=["name", "email"])
    messages.success(request, "Saved.")
    return redirect("account")


@public
@never_cache
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    """Only submitting the form spends the link, so a mail scanner that opens it does not."""
    link = links.live(OneTimeLink, token).first()
    if link and _still_allowed(link):
        form = (PasswordForm if link.user else SetUpForm)(request.POST or None)
        if not form.is_valid():
            return render(request, "labs/welcome.html", {"form": form, "person": link.user})
        with transaction.atomic():
            spent, _ = links.live(OneTimeLink, token).delete()
            if spent:
                login(request, _admit(link, form), BACKEND)
                return redirect("home")
    return render(request, "labs/spent_link.html", status=410)


def _still_allowed(link: OneTimeLink) -> bool:
    """The person may have joined another lab since an owner made the link."""
    if link.issuer is None:
        return True
    return members.resettable_by(link.issuer.user).filter(onetimelink=link).exists()


def _admit(link: OneTimeLink, form: PasswordForm) -> User:
    if isinstance(form, SetUpForm):
        owner = form.unsaved_user()
        owner.save()
        members.found_lab(form.cleaned_data["lab"], owner)
        return owner
    assert link.user
    link.user.set_password(form.cleaned_data["password"])
    link.user.save(update_fields=["password"])
    return link.user

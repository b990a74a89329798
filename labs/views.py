from django.contrib.auth import login
from django.contrib.auth.views import LoginView, LogoutView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from labs import links
from labs.access import public
from labs.forms import PasswordForm, SetUpForm
from labs.models import User

sign_in = public(
    LoginView.as_view(
        template_name="labs/sign_in.html", extra_context={"has_accounts": User.objects.exists}
    )
)
sign_out = public(LogoutView.as_view())


@public
@never_cache
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    """Only submitting the form spends the link, so a mail scanner that opens it does not."""
    link = links.live_links(token).first()
    if link:
        form = (PasswordForm if link.user else SetUpForm)(request.POST or None, label_suffix="")
        if not form.is_valid():
            return render(request, "labs/welcome.html", {"form": form, "person": link.user})
        with transaction.atomic():
            spent, _ = links.live_links(token).delete()
            if spent:
                login(request, form.save(link.user))
                return redirect("home")
    return render(request, "labs/spent_link.html", status=410)

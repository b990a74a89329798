"""Every view is wrapped by `requires`, `signed_in` or `public`; a test walks the URLs to check."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from uuid import UUID

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh

from labs.models import Lab, LabOwned, Membership, Role, User

View = Callable[..., HttpResponseBase]
Stored = TypeVar("Stored", bound=Lab | LabOwned)


class MemberRequest(HttpRequest):
    user: User
    role: Role  # in the lab that owns what the URL names


def roles(request: HttpRequest) -> dict[str, bool]:
    """For every template, so that a page offers only what its reader may do."""
    role = getattr(request, "role", Role.VIEWER)
    return {"can_edit": role >= Role.EDITOR, "is_owner": role >= Role.OWNER}


def authorise(user: User, model: type[Stored], key: UUID, role: Role) -> tuple[Stored, Role]:
    """Fetch what `user` may use as `role`, with the role that they hold in its lab.

    An outsider cannot tell whether it exists.
    """
    found = get_object_or_404(model, pk=key)
    lab = found.pk if isinstance(found, Lab) else found.lab_id
    membership = Membership.objects.filter(user=user, lab=lab).first()
    if membership is None:
        raise Http404
    if membership.role < role:
        raise PermissionDenied
    if isinstance(found, Lab) and user.last_lab_id != lab:
        User.objects.filter(pk=user.pk).update(last_lab=lab)
    return found, Role(membership.role)


def public(view: View) -> View:
    view.__dict__["access"] = "public"
    return view


def signed_in(view: View) -> View:
    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.user.is_authenticated:
            return view(request, *args, **kwargs)
        if "HX-Request" in request.headers:
            return HttpResponseClientRefresh()
        return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")

    guarded.__dict__.setdefault("access", "signed in")
    return guarded


def requires(role: Role, model: type[Stored]) -> Callable[[View], View]:
    """Hand the view the object that the URL's `key` names, in place of the key."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: MemberRequest, key: UUID, **kwargs: Any) -> HttpResponseBase:
            found, request.role = authorise(request.user, model, key, role)
            return view(request, found, **kwargs)

        guarded.__dict__["access"] = (role, model)
        return signed_in(guarded)

    return decorate

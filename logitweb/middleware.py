from collections.abc import Callable

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]


def refuse_null_characters(respond: Handler) -> Handler:
    """PostgreSQL cannot store them, so one that SQLite took would spoil every later backup."""

    def check(request: HttpRequest) -> HttpResponse:
        fields = (*request.GET.lists(), *request.POST.lists())
        if any("\0" in value for _, values in fields for value in values):
            raise BadRequest("A field holds a null character.")
        return respond(request)

    return check

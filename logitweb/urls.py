from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from labs.access import public
from logitweb import manual


@public
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok", content_type="text/plain")


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("help/", manual.page, name="manual"),
    path("help/<slug:name>.md", manual.page, name="help"),
    path("help/<slug:name>.png", manual.picture, name="help_picture"),
    path("", include("labs.urls")),
    path("", include("analyses.urls")),
    path("", include("reports.urls")),
]

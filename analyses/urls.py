from django.urls import include, path

VIEWS = (
    "home",
    "works",
    "uploads",
    "waiting",
    "datasets",
    "preparing",
    "exploring",
    "changes",
    "history",
    "computations",
    "workbench",
    "rivals",
    "predictions",
    "downloads",
)

urlpatterns = [path("", include(f"analyses.views.{module}")) for module in VIEWS]

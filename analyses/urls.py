from django.urls import include, path

VIEWS = ("home", "datasets", "workbench", "rivals", "predictions", "downloads", "bundles")

urlpatterns = [path("", include(f"analyses.views.{module}")) for module in VIEWS]

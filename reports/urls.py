from django.urls import include, path

VIEWS = ("composer", "writing", "adding", "files", "sharing")

urlpatterns = [path("", include(f"reports.views.{module}")) for module in VIEWS]

from django.urls import path, register_converter
from django.urls.converters import StringConverter

from analyses.views import datasets, downloads, home, workbench
from logitcore.results import TABS


class TabConverter(StringConverter):
    regex = "|".join(TABS)


register_converter(TabConverter, "tab")

# The workbench links to these relatively, so its links follow the run in the address bar.
RUN = "runs/<uuid:key>/<tab:tab>/"

urlpatterns = [
    path("", home.home, name="home"),
    path("labs/<uuid:key>/", home.lab_home, name="lab"),
    path("labs/<uuid:key>/upload/", home.upload, name="upload"),
    path("labs/<uuid:key>/examples/<slug:name>/", home.open_example, name="example"),
    path("datasets/<uuid:key>/", datasets.preview, name="dataset"),
    path("datasets/<uuid:key>/original/", datasets.original, name="original"),
    path("datasets/<uuid:key>/sheet/", datasets.other_sheet, name="sheet"),
    path("datasets/<uuid:key>/analyse/", datasets.new_analysis, name="new_analysis"),
    path("analyses/<uuid:key>/", workbench.latest, name="analysis"),
    path("analyses/<uuid:key>/title/", workbench.rename, name="rename"),
    path("runs/<uuid:key>/export/", downloads.export, name="export"),
    path(RUN, workbench.workbench, name="workbench"),
    path(RUN + "progress/", workbench.progress, name="progress"),
    path(RUN + "edit/", workbench.edit, name="edit"),
    path(RUN + "setting/", workbench.change_setting, name="setting"),
    path(RUN + "job/", workbench.control_job, name="job"),
    path(RUN + "<slug:block_id>.csv", downloads.numbers, name="numbers"),
]

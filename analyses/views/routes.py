from django.urls import register_converter
from django.urls.converters import StringConverter

from logitcore.results import TABS


class TabConverter(StringConverter):
    regex = "|".join(TABS)


register_converter(TabConverter, "tab")

# The workbench links to these relatively, so its links follow the run in the address bar.
RUN = "runs/<uuid:key>/<tab:tab>/"

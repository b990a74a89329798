"""Enough to render a report, with no data folder, database or broker."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the templates, static files and manual inside the package; a checkout, beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
_PLOTLY = find_spec("plotly")
assert _PLOTLY and _PLOTLY.origin

MANUAL_DIR = _ASSETS / "docs"

DEBUG = False
USE_I18N = False
TIME_ZONE = "UTC"

TEMPLATES: list[dict[str, Any]] = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static", ("plotly", Path(_PLOTLY.origin).parent / "package_data")]
STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]

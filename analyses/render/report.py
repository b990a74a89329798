"""A Document as one HTML file that needs no server and no network."""

import base64
import hashlib
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from analyses.render.html import present
from logitcore import __version__
from logitcore.document import Document

SCRIPTS = ("plotly/plotly.min.js", "js/figures.js", "js/tables.js")
STYLES = ("css/base.css", "css/results.css")


@dataclass(frozen=True)
class Heading:
    title: str
    formula: str
    source: str
    credit: str = ""


def report(document: Document, heading: Heading) -> str:
    scripts = [_static_text(name) for name in SCRIPTS]
    hashes = (base64.b64encode(hashlib.sha256(s.encode()).digest()).decode() for s in scripts)
    context = {
        "heading": heading,
        "page": present(document, {}),
        "standalone": True,
        "scripts": scripts,
        "allowed_scripts": " ".join(f"'sha256-{digest}'" for digest in hashes),
        "styles": [_static_text(name) for name in STYLES],
        "software": f"Logitweb {__version__} with statsmodels {version('statsmodels')}",
    }
    return render_to_string("results/report.html", context)


def _static_text(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")

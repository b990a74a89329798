"""Slow libraries are loaded only by the work that needs them."""

import os
import subprocess
import sys

from tests.helpers import TABLES
from tests.servers import MANAGE

WRITERS = {f"analyses.{name}" for name in ("bundles", "writeup", "rscript", "render.paper")}


def python(*arguments, **environment):
    done = subprocess.run(
        [sys.executable, *arguments], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done


def test_analyse_loads_no_writer_without_out():
    question = (TABLES / "trays.csv", "--formula", "cbind(sprouted, failed) ~ light")
    report = python("-X", "importtime", MANAGE[-1], "analyse", *question).stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "analyses.exports" in loaded
    assert not loaded & WRITERS


def test_serving_pages_loads_no_library_for_fitting_or_drawing():
    settings = {"DJANGO_SETTINGS_MODULE": "tests.settings", "LOGITWEB_TEST_POSTGRESQL": ""}
    loaded = set(python("-m", "tests.web.serve_pages", **settings).stdout.split())
    assert "analyses.views.workbench" in loaded
    assert not loaded & {"statsmodels", "scipy.stats", "matplotlib"}

"""The pages under docs/, served as help. Their addresses end in .md, so their links just work."""

from functools import cache
from pathlib import Path

from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from labs.access import public

CONTENTS = {
    "Start": ("tutorial",),
    "Data": ("files", "preparing"),
    "Models": ("workbench", "groups", "checkup", "comparing", "predicting"),
    "Publishing": ("reports", "reproducing"),
    "Your lab": ("labs", "history"),
    "Reference": ("methods", "verification", "performance", "command-line"),
    "Running it": ("running", "deploying", "jobs", "architecture"),
}


def _file(name: str) -> Path:
    path = settings.MANUAL_DIR / name
    if not path.is_file():
        raise Http404
    return path


@cache
def _read(name: str) -> tuple[str, SafeString]:
    """A page's title, and its HTML."""
    text = _file(f"{name}.md").read_text(encoding="utf-8")
    markdown = MarkdownIt("js-default").use(anchors_plugin, max_level=3)
    body = markdown.render(text)
    for tag in ("table", "pre"):  # they scroll sideways, which the keyboard must be able to do
        body = body.replace(f"<{tag}>", f'<{tag} tabindex="0">')
    return text.partition("\n")[0].lstrip("# "), mark_safe(body)


@public
def page(request: HttpRequest, name: str = "tutorial") -> HttpResponse:
    title, body = _read(name)
    contents = {part: {n: _read(n)[0] for n in names} for part, names in CONTENTS.items()}
    context = {"name": name, "title": title, "body": body, "contents": contents}
    return render(request, "manual.html", context)


@public
def picture(request: HttpRequest, name: str) -> FileResponse:
    return FileResponse(_file(f"{name}.png").open("rb"))

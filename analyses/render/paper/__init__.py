"""Reports as Word, PDF and HTML files, all written from one Paper."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from analyses.render.paper.parts import Paper


def _write(module: str, paper: Paper) -> bytes:
    """Each library is imported on use, so that commands and web processes start quickly."""
    return import_module(f"{__name__}.{module}").write(paper)


WRITERS: dict[str, Callable[[Paper], bytes]] = {
    ".docx": partial(_write, "word"),
    ".pdf": partial(_write, "pdf"),
    ".html": partial(_write, "page"),
}

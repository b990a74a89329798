"""The files that an analysis can be saved as, by suffix."""

from collections.abc import Callable
from functools import partial

from analyses.bundles import bundle
from analyses.manuscript import manuscript
from analyses.render.paper import WRITERS
from analyses.rscript import r_script
from analyses.study import Study


def _report(suffix: str, study: Study) -> bytes:
    return WRITERS[f".{suffix}"](manuscript(study))


FORMATS: dict[str, Callable[[Study], bytes]] = {
    **{suffix: partial(_report, suffix) for suffix in ("docx", "pdf", "html")},
    "R": lambda study: r_script(study).encode(),
    "zip": bundle,
}

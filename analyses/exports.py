"""The files that an analysis can be saved as, by suffix.

Each writer is imported on use, so that listing the formats costs a command or a page nothing.
"""

from collections.abc import Callable
from functools import partial

from analyses.study import Study


def _report(suffix: str, study: Study) -> bytes:
    from analyses.manuscript import manuscript
    from analyses.render.paper import WRITERS

    return WRITERS[f".{suffix}"](manuscript(study))


def _script(study: Study) -> bytes:
    from analyses.rscript import r_script

    return r_script(study).encode()


def _bundle(study: Study) -> bytes:
    from analyses.bundles import bundle

    return bundle(study)


FORMATS: dict[str, Callable[[Study], bytes]] = {
    **{suffix: partial(_report, suffix) for suffix in ("docx", "pdf", "html")},
    "R": _script,
    "zip": _bundle,
}

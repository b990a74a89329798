"""The files that an analysis can be saved as, by suffix."""

from collections.abc import Callable

from analyses.render.report import Heading, report
from analyses.study import Study
from logitcore.model.formula import write_formula


def _html(study: Study) -> bytes:
    heading = Heading(study.title, write_formula(study.spec), study.file_name, study.credit)
    return report(study.document, heading).encode()


FORMATS: dict[str, Callable[[Study], bytes]] = {"html": _html}

from analyses.study import Study
from logitcore.data.reading import read_table
from logitcore.model.formula import read_formula
from logitcore.preparation import prepare
from logitcore.preparation.steps import STEPS
from logitcore.results import SECTIONS, compute
from logitcore.sections.context import Context
from tests.helpers import TABLES


def study_of(source, formula, *, steps=(), outcome=None, sections=(), title="Study", **options):
    """`source` names a reference table, or is a file's text. With no `sections`, it has all."""
    raw = (TABLES / source).read_bytes() if source.endswith(".csv") else source.encode()
    table, steps = read_table(raw), STEPS.validate_python(steps)
    prepared = prepare(table, steps)
    spec = read_formula(formula, prepared.columns).replace(**options)
    spec = spec.replace(outcome=spec.outcome.replace(**outcome or {}))
    if "intervals" not in options:
        spec = spec.replace(intervals=spec.default_intervals)
    chosen = [section for section in SECTIONS if section.name in sections or not sections]
    document = compute(Context(prepared, spec, accept_automatic=True), chosen)
    return Study(title, "table.csv", lambda: raw, lambda: table, spec, document, steps=steps)

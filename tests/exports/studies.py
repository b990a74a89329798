import random
from dataclasses import replace

import pandas as pd

from analyses.study import Study
from logitcore.data.options import Reading
from logitcore.data.reading import read_table
from logitcore.model.formula import read_formula
from logitcore.model.rivals import read_rival, rival_of, with_rivals
from logitcore.model.syntax import Name
from logitcore.preparation import prepare
from logitcore.preparation.steps import STEPS
from logitcore.results import SECTIONS, compute
from logitcore.sections.context import Context
from tests.helpers import TABLES


def study_of(
    source,
    formula,
    *,
    rivals=(),
    accepted=(),
    steps=(),
    outcome=None,
    sections=(),
    title="Study",
    reading=None,
    **options,
):
    """`source` names a reference table, or is a file's text. With no `sections`, it has all."""
    raw = (TABLES / source).read_bytes() if source.endswith(".csv") else source.encode()
    reading = reading or Reading()
    table, steps = read_table(raw, reading), STEPS.validate_python(steps)
    prepared = prepare(table, steps)
    spec = read_formula(formula, prepared.columns).replace(**options)
    spec = spec.replace(outcome=spec.outcome.replace(**outcome or {}))
    if "intervals" not in options:
        spec = spec.replace(intervals=spec.default_intervals)
    if rivals:  # each is a formula, or changes to the model
        models = [
            read_rival(r, prepared.columns, spec)
            if isinstance(r, str)
            else rival_of(spec.replace(**r))
            for r in rivals
        ]
        spec = with_rivals(spec, models)
    chosen = [section for section in SECTIONS if section.name in sections or not sections]
    document = compute(Context(prepared, spec, accepted, accept_automatic=True), chosen)
    study = Study(title, "table.csv", lambda: raw, lambda: table, spec, document, reading, steps)
    return replace(study, row_counts=prepared.row_counts)


INJECTION = '"); file.create("ran"); ("'
AWKWARD_NAMES = ("=cover '%' #1", "<b>höhe</b> $m", "if", "生息地", "d", "row.names")
AWKWARD_LEVELS = (
    *("=1+1", "@SUM(A1)", "-2+3", "'quoted'", 'say "x"', "back\\", 'a\\"b', "forêt", "湿地"),
    *("#1, 2", "$x `y`", "<i>a</i>", "1.10", "1.1", "TRUE", "right\u202eleft", INJECTION),
)


def awkward_study(**options):
    """With a level that is spelt NA, and line breaks in a name, a level and the title."""
    pick, rows = random.Random(2), 500
    level, *numbers = AWKWARD_NAMES
    frame = pd.DataFrame(
        {level: pick.choices([*AWKWARD_LEVELS, "none", "two"], k=rows)}
        | {name: [pick.randint(-40, 40) / 4 for _ in range(rows)] for name in numbers}
        | {"alive?": pick.choices(["sí", "no"], k=rows)}
    )
    broken = "`two`\nlines\r" + INJECTION
    steps = [
        {"kind": "replace", "column": level, "values": ["none"], "to": "NA"},
        {"kind": "replace", "column": level, "values": ["two"], "to": "two\nlines"},
        {"kind": "rename", "column": "if", "name": broken},
    ]
    terms = (str(Name(broken if name == "if" else name)) for name in AWKWARD_NAMES)
    return study_of(
        frame.to_csv(index=False),
        f"`alive?` ~ {' + '.join(terms)}",
        steps=steps,
        outcome={"event": "sí"},
        title='Title\nfile.create("ran")\rfile.create("ran")',
        intervals="wald",
        **options,
    )


def field_notes(rows=400):
    pick = random.Random(1)
    lines = ["Site;plot;date;serial;depth;cover;count;fate;grade;alive"]
    for _ in range(rows):
        cells = (
            pick.choice(["bog", "Heath", "wood", "marsh", "Zone 1", ""]),
            pick.choice(["1.1", "1.10", "2", "10"]),
            f"20{pick.randint(19, 22)}-0{pick.randint(1, 9)}-{pick.randint(10, 28)}",
            str(pick.randint(44000, 45000)),
            pick.choice(["<0.5", "", *(f"{x / 4}" for x in range(1, 40))]),
            f"{pick.randint(0, 100)}%",
            str(pick.randint(0, 6)),
            pick.choice(["dead", "alive", "alive", "lost"]),
            pick.choice(["1", "2", "3", "3+", "x"]),
            pick.choice(["0", "1", "1.0", ""]),
        )
        lines.append(";".join(cells))
    return "\n".join(lines)


def step(kind, **fields):
    return {"kind": kind, **fields}


TIDYING = [
    step("rename", column="Site", name="site type"),
    step("replace", column="site type", values=["marsh", "bog"], to="wet"),
    step("reorder", column="site type", levels=["wood", "wet"]),
    step("replace", column="depth", values=["<0.5"], to="0.25"),
    step("replace", column="count", values=["6"], to=""),
    step("drop_values", column="fate", values=["lost"]),
    step("filter", condition="depth - 1 > -0.6"),
    step("compute", name="log count", expression="log(count)"),
    step("compute", name="dense", expression="cover > 50%"),
    step("bin", column="depth", name="zone", breaks=[2.5, 6]),
    step("date_part", column="date", name="year", part="year"),
    step("date_part", column="date", name="day", part="day_of_year"),
    step("date_part", column="serial", name="month", part="month", source="serial"),
    step("retype", column="year", to="category"),
    step("retype", column="grade", to="number"),
]

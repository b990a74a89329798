"""Steps and awkward text reach R as they reached the model."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyses.render.clean_csv import read_csv, write_csv
from analyses.rscript import r_script
from logitcore.data.table import Column, Table
from tests.exports.real_r import (
    SECTIONS,
    assert_same_numbers,
    rows_from_r,
    run_scripts,
    write_script,
)
from tests.exports.studies import (
    AWKWARD_LEVELS,
    AWKWARD_NAMES,
    TIDYING,
    awkward_study,
    field_notes,
    step,
    study_of,
)

POOLING = [
    step("drop_rows", rows=[2, 30, 31]),
    step("compute", name="root", expression="sqrt(count)"),
    step("drop_values", column="root", values=[repr(2**0.5)]),
    step("pool", column="alive", event="1", by=["plot", "Site", "count"]),
]
POOLED = "cbind(successes, trials - successes) ~ "
CONDITIONS = [
    step("filter", condition='Site != "marsh" & (count > 0 | cover >= 57%)'),
    step("filter", condition='date > "2019-03-15" & !plot %in% c(2, -1) | is.na(alive)'),
    step("compute", name="wet", expression='Site %in% c("bog", "Zone 1")'),
    step("compute", name="late", expression='"2021-06-20" <= date & !is.na(Site)'),
    step("compute", name="bare", expression='(100% - cover) * (fate == "dead")'),
    step("bin", column="cover", name="shade", breaks=[0.29, 0.57], percent=True),
]
PREPARED = {
    "conditions": (CONDITIONS, "alive ~ wet + late + bare + shade", {}),
    "binomial": (
        TIDYING,
        "fate ~ `site type` + `log count` + dense + zone + year + day + month + grade",
        {"outcome": {"event": "dead"}},
    ),
    "quasi": (POOLING, POOLED + "factor(plot) + count", {"method": "quasi"}),
    "firth": (TIDYING, "alive ~ `site type` + cover", {"method": "firth"}),
    "betabinomial": (POOLING, POOLED + "count", {"method": "betabinomial"}),
    "mixed": (POOLING, POOLED + "plot + (1 | plot:Site)", {}),
}


def test_r_repeats_every_kind_of_step_from_either_source_of_data(tmp_path):
    studies = {
        write_script(study, tmp_path / f"{name}{from_file}", from_file): study
        for name, (steps, formula, options) in PREPARED.items()
        for study in [study_of(field_notes(), formula, steps=steps, sections=SECTIONS, **options)]
        for from_file in ((False, True) if name in ("binomial", "quasi", "conditions") else (True,))
    }
    run_scripts(*studies)
    for folder, study in studies.items():
        assert_same_numbers(study, folder)


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_awkward_names_and_levels_stay_text(locale, tmp_path):
    study = awkward_study(sections=SECTIONS)
    folders = [write_script(study, tmp_path / str(on), from_file=on) for on in (False, True)]
    run_scripts(*folders, locale=locale)
    for folder in folders:
        assert_same_numbers(study, folder)
        assert not (folder / "ran").exists()
        names = "".join(row["term"] for row in rows_from_r(folder, "coefficient_table"))
        assert sum(level in names for level in AWKWARD_LEVELS) >= len(AWKWARD_LEVELS) - 1


def test_a_script_stops_when_its_file_has_lost_a_row(tmp_path):
    study = study_of("nests.csv", "survived ~ cover", sections=SECTIONS)
    file = write_script(study, tmp_path, from_file=True) / "table.csv"
    file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:-1]))
    with pytest.raises(AssertionError, match=r"nrow\(d\) == 48 is not TRUE"):
        run_scripts(tmp_path)


def test_a_long_table_with_gaps_is_written_out_in_parts(tmp_path):
    notes = field_notes(1200).replace("\nbog;2;", "\n\nbog;2;")
    steps = [step("drop_rows", rows=[1100])]
    study = study_of(
        notes, "alive ~ Site + cover", steps=steps, sections=SECTIONS, intervals="wald"
    )
    run_scripts(write_script(study, tmp_path))
    assert_same_numbers(study, tmp_path)


def test_a_lone_script_holds_only_the_columns_that_it_uses():
    script = r_script(study_of("plots.csv", "found ~ area", sections=SECTIONS))
    assert "d$area <- c(" in script
    assert "northing" not in script


def test_no_cell_of_the_csv_is_a_formula():
    raw = write_csv(awkward_study(sections=SECTIONS).as_read)
    cells = {cell for row in csv.reader(io.StringIO(raw.decode("utf-8-sig"))) for cell in row}
    assert {"'=1+1", "'@SUM(A1)", "'-2+3", "''quoted'", f"'{AWKWARD_NAMES[0]}"} <= cells
    for cell in cells:
        if cell.startswith(tuple("=+-@")):
            float(cell)


@given(st.lists(st.text(min_size=1) | st.sampled_from(AWKWARD_LEVELS) | st.none(), min_size=1))
def test_the_csv_gives_back_any_cell(cells):
    column = Column("x", pd.Series(cells, dtype="str"), None)
    _, found = read_csv(write_csv(Table({"x": column}, np.arange(len(cells)))), 1)
    assert found.to_pylist() == cells

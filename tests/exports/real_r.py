"""Runs exported scripts in R, and holds its tables against Logitweb's."""

import csv
import math
import os
import subprocess

import pytest

from analyses.render.clean_csv import write_csv
from analyses.rscript import r_script
from tests.servers import program

SECTIONS = ("coefficients", "term_tests", "effect_tables", "random_effects", "doses", "comparison")
TABLES = {
    "coefficient_table": "coefficients",
    "term_table": "term_tests",
    "effect_table": "link_effects",
    "odds_ratios": "odds_ratios",
    "spreads": "random_effects",
    "dose_table": "effective_doses",
    "comparison_table": "comparison",
}
EXACT = 1e-5
OPTIMISED = 2e-3  # about where the optimisers of lme4 and glmmTMB stop
KEYS = ("estimate", "se", "low", "high", "statistic", "df", "p", "sd", "probability", "model", "k")
KEYS += ("log_likelihood", "aic", "aicc", "bic", "qaicc", "delta", "weight")
# One R runs many scripts, each in an environment of its own, since loading packages is slow.
DRIVER = f"""
for (folder in commandArgs(TRUE)) try({{
  setwd(folder)
  made <- new.env()
  sys.source("analysis.R", made)
  if (inherits(made$model, c("glmmTMB", "merMod"))) {{
    variances <- lme4::VarCorr(made$model)
    if (inherits(made$model, "glmmTMB")) variances <- variances$cond
    sd <- sqrt(c(numeric(), unlist(lapply(unname(variances), diag))))
    own_units <- unlist(mget(ls(made, pattern = "^sd_varying"), made))
    made$spreads <- data.frame(sd = c(sd[!grepl("^varying", names(sd))], own_units))
  }}
  for (name in intersect({f"c{tuple(TABLES)}"}, ls(made))) {{
    write.csv(made[[name]], paste0(name, ".out"), row.names = FALSE, na = "nan")
  }}
  file.create("finished")
}})
"""


def run_scripts(*folders, locale="C.UTF-8"):
    done = subprocess.run(
        [program("Rscript"), "-e", DRIVER.replace("\n  ", "\n"), *map(str, folders)],
        env=os.environ | {"LC_ALL": locale, "OMP_NUM_THREADS": "1"},
        capture_output=True,
        check=False,
    )
    for complaint in ("differ from Logitweb's", "failed to converge", "very different scales"):
        assert complaint not in done.stderr.decode(errors="replace")
    for folder in folders:
        assert (folder / "finished").exists(), (folder, done.stderr.decode(errors="replace"))


def write_script(study, folder, from_file=False):
    folder.mkdir(exist_ok=True)
    if from_file:
        (folder / "table.csv").write_bytes(write_csv(study.as_read))
    (folder / "analysis.R").write_bytes(r_script(study, "table.csv" * from_file).encode())
    return folder


def rows_from_r(folder, name):
    with (folder / f"{name}.out").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def assert_same_numbers(study, folder):
    marginal = study.spec.groups or study.spec.method == "betabinomial"
    tolerance = OPTIMISED if marginal else EXACT
    blocks = {block.id: block for block in study.document.blocks}
    for name, block in TABLES.items():
        ours = [
            row
            for row in getattr(blocks.get(block), "rows", ())
            if row.get("estimate", row.get("k", 0)) is not None
        ]
        if not ours:
            continue
        theirs = rows_from_r(folder, name)
        if name == "spreads":  # lme4 orders them by their number of groups
            ours, theirs = (sorted(rows, key=lambda r: float(r["sd"])) for rows in (ours, theirs))
        for own, other in zip(ours, theirs, strict=True):
            for key in set(KEYS) & set(own) & set(other):
                expected = math.nan if own[key] is None else own[key]
                # An error of 1% of a standard error moves a p of 1e-20 by a tenth.
                scale = math.log if key == "p" and expected > 0 else float
                slack = tolerance * (own.get("se") or 1 if key != "p" else 1)
                assert scale(float(other[key])) == pytest.approx(
                    scale(expected), rel=tolerance, abs=slack, nan_ok=True
                ), (name, key, own, other)

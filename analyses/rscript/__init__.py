"""An analysis as a plain R script, from the table as it was read to the odds ratios."""

from analyses.study import Study


def r_script(study: Study, csv_path: str = "") -> str:
    """The script holds its own data, unless it is told where it will find their clean CSV."""
    # Imported on use, so that a web process can list the formats without loading statsmodels.
    from analyses.rscript.outline import write_script

    return write_script(study, csv_path)

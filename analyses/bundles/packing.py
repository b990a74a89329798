"""Everything that a journal or a reviewer asks for, in one zip."""

import hashlib
import io
import platform
import re
from collections.abc import Iterator
from importlib.metadata import version
from zipfile import ZIP_DEFLATED, ZipFile

from analyses.bundles.manifest import (
    AS_READ,
    FORMAT,
    MANIFEST,
    ORIGINAL,
    PREPARED,
    ColumnType,
    Data,
    Manifest,
)
from analyses.manuscript import manuscript
from analyses.render.clean_csv import ROW_HEADING, write_csv
from analyses.render.figures import PICTURES, picture
from analyses.render.paper import WRITERS
from analyses.rscript import r_script
from analyses.study import Study
from logitcore import __version__
from logitcore.model.formula import write_formula
from logitcore.preparation.describing import describe_step

LIBRARIES = ("numpy", "pandas", "scipy", "statsmodels")


def bundle(study: Study) -> bytes:
    original, as_read = study.original(), write_csv(study.as_read)
    manifest = _manifest(study, original, as_read)
    files = {
        "README.txt": "\n".join(_readme(study, manifest)).encode(),
        MANIFEST: manifest.model_dump_json(indent=2).encode(),
        "analysis.R": r_script(study, AS_READ).encode(),
        manifest.data.original_path: original,
        AS_READ: as_read,
        PREPARED: write_csv(study.prepared) if study.steps else as_read,
        **dict(_report_files(study)),
    }
    out = io.BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return out.getvalue()


def _report_files(study: Study) -> Iterator[tuple[str, bytes]]:
    paper = manuscript(study)
    for suffix, write in WRITERS.items():
        yield f"report{suffix}", write(paper)
    for drawn in paper.illustrations:
        stem = drawn.caption.label.lower().replace(" ", "_")
        for suffix in PICTURES:
            yield f"figures/{stem}{suffix}", picture(drawn.figure, suffix)


def _manifest(study: Study, original: bytes, as_read: bytes) -> Manifest:
    table, suffix = study.as_read, re.search(r"\.[A-Za-z0-9]{1,5}\Z", study.file_name)
    columns = (
        ColumnType(
            name=name,
            kind=column.kind,
            strays=tuple(column.strays.tolist()),
            order=column.order,
            is_date=column.is_date,
            doubt=column.doubt,
            origin=column.origin,
            date_order=column.date_order,
        )
        for name, column in table.columns.items()
    )
    data = Data(
        file_name=study.file_name,
        credit=study.credit,
        original_path=ORIGINAL + (suffix[0] if suffix else ""),
        original_sha256=hashlib.sha256(original).hexdigest(),
        as_read_sha256=hashlib.sha256(as_read).hexdigest(),
        reading=study.reading,
        columns=tuple(columns),
        decisions=table.decisions,
        found=table.found,
        sheets=table.sheets,
    )
    software = {"Logitweb": __version__, "Python": platform.python_version()}
    software |= {name: version(name) for name in LIBRARIES}
    return Manifest(
        format=FORMAT,
        title=study.title,
        software=software,
        spec=study.spec,
        steps=study.steps,
        data=data,
    )


def _readme(study: Study, manifest: Manifest) -> Iterator[str]:
    yield f"{study.title}\n\nModel: {write_formula(study.spec)}"
    yield f"Random seed: {study.spec.bootstrap.seed}"
    yield f"Software: {', '.join(f'{name} {number}' for name, number in manifest.software.items())}"
    yield from [f"Data: {study.credit}"] * bool(study.credit)
    contents = {
        "report.*": "Drafted methods and results, tables and figures, as Word, PDF and HTML",
        "figures/": "Each figure of the report as SVG, PDF and 300 dpi PNG",
        "analysis.R": "Repeats the preparation and the model in R",
        manifest.data.original_path: f"{study.file_name}, exactly as it was uploaded",
        AS_READ: "That file as it was read, before any preparation",
        PREPARED: "The table that the model was given, with any incomplete rows",
        MANIFEST: "The model, the preparation, the versions and the seed, as JSON",
    }
    yield "\nFILES\n"
    yield from (f"{path:<22}{meaning}" for path, meaning in contents.items())
    yield (
        f'\nThe two CSV files are UTF-8. Their first column, "{ROW_HEADING}", is the row in the '
        "original.\nA missing value is empty. Text that starts with = + - @ or an apostrophe has "
        "an apostrophe\nadded in front, so that no spreadsheet runs it."
    )
    yield "\nCOLUMNS OF THE PREPARED TABLE\n"
    for name, column in study.prepared.columns.items():
        label = study.spec.view.labels.get(name)
        about = [label.name, label.unit] if label else []
        yield f"{name}: {', '.join(filter(None, [*about, column.kind]))}"
    if study.steps:
        yield "\nPREPARATION\n"
        yield from (f"{n}. {describe_step(step)}" for n, step in enumerate(study.steps, 1))
    yield (
        "\nTO REPEAT THE ANALYSIS\n\n"
        "In R: unpack the zip, and run `Rscript analysis.R` in its folder.\n"
        "In Logitweb: drop the zip on a lab's home page.\n"
    )

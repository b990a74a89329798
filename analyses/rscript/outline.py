"""The parts of a script, in order."""

from collections.abc import Iterator
from dataclasses import replace

from analyses.rscript.comparing import comparison_lines, ranked_models
from analyses.rscript.doses import dose_lines
from analyses.rscript.fitting import fit_lines, library_lines
from analyses.rscript.frame import ROW
from analyses.rscript.inference import inference_lines
from analyses.rscript.loading import file_lines, frame_of, inline_lines, renaming_lines
from analyses.rscript.steps import step_lines
from analyses.rscript.text import comment, heading
from analyses.rscript.variables import Variables
from analyses.study import Study
from logitcore import __version__
from logitcore.model.formula import write_formula
from logitcore.preparation.describing import columns_used
from logitcore.sections.context import Context


def write_script(study: Study, csv_path: str) -> str:
    # Only a fit can tell which method was used, with how many points, and what it could estimate.
    context = Context(study.prepared, study.spec)
    used = {*study.spec.columns, *(c for step in study.steps for c in columns_used(step))}
    if ranked := ranked_models(context):
        used.update(c for model in context.candidates.fitted.values() for c in model.spec.columns)
    columns = {name: column for name, column in study.as_read.columns.items() if name in used}
    frame = frame_of(replace(study.as_read, columns=columns))
    lines = [*_preamble(study, context, csv_path), heading("The data")]
    notes = (d.text for d in study.as_read.decisions if not d.column or d.column in used)
    lines.append(
        comment(
            f"The columns of {study.file_name} that are used, as Logitweb read them. "
            f"{ROW} is the row in that file. {' '.join(notes)} {study.credit}"
        )
    )
    lines += renaming_lines(frame)
    every_column = list(study.as_read.columns)
    lines += file_lines(frame, csv_path, every_column) if csv_path else inline_lines(frame)
    if study.steps:
        lines += [heading("Preparation"), *step_lines(frame, study.steps)]
    prepared = frame.copy()
    lines += ["\nprepared <- d  # for the comparison of models"] * bool(ranked)
    variables = Variables(frame, context.fit.design, study.spec)
    lines += [heading("The rows and variables of the model"), *variables.lines]
    lines += [heading("The model"), *fit_lines(context.fit, variables)]
    lines += [*inference_lines(context, variables), *dose_lines(context, variables)]
    lines += comparison_lines(context, ranked, prepared) if ranked else []
    return "\n\n\n#".join(part.rstrip() for part in "\n".join(lines).split("\n\n\n#")) + "\n"


def _preamble(study: Study, context: Context, csv_path: str) -> Iterator[str]:
    yield comment(study.title or "Analysis")
    yield comment(write_formula(study.spec))
    where = (
        "Run it from its own folder, so that it finds its data."
        if csv_path
        else "It holds its own data, so whoever has the script has those too."
    )
    yield "#"
    yield comment(f"Written by Logitweb {__version__}, for R 4.0 or later. {where}")
    yield ""
    yield from library_lines(context.fit, study.spec)
    yield 'options(contrasts = c("contr.treatment", "contr.treatment"))'

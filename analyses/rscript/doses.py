"""The values of a predictor at which the probability reaches each level, such as an LD50."""

import math
from collections.abc import Iterator

from analyses.rscript.inference import settings
from analyses.rscript.text import call, comment, heading, snippet, stacked, string, vector
from analyses.rscript.variables import Variables
from logitcore.sections.context import Context
from logitcore.sections.doses import search_doses
from logitcore.wording import exact


def dose_lines(context: Context, variables: Variables) -> Iterator[str]:
    search = search_doses(context)
    if not (search and search.found):
        return
    space, axis = context.space, search.response.axis
    along = variables.frame.names[axis.name]
    yield heading("Effective doses")
    yield comment(" ".join([f"Along {axis.name}.", *search.holding.notes]))
    yield f'link_of <- make.link("{context.fit.link.name}")$linkfun'
    yield f"dose_range <- range(d${along})\n"
    yield snippet("effective_dose")
    rows = []
    for place, point in enumerate(search.response.places):
        values = {name: space.predictors[name].show(value) for name, value in point.items()}
        label = ", ".join(values[category.name] for category in search.holding.varied)
        curve = call("predicted", [f"{along} = x", *settings(values, context, variables)])
        yield f"curve_{place + 1} <- function(x) {curve}"
        for dose in (dose for dose in search.found if dose.place == place):
            near = vector(map(_start, (dose.estimate, dose.low, dose.high)))
            arguments = string(label or axis.name), exact(dose.probability), f"curve_{place + 1}"
            rows.append(f"effective_dose({', '.join(arguments)}, near = {near})")
    yield f"dose_table <- {stacked('rbind', rows)}"
    yield "print(dose_table, digits = 4)"


def _start(value: float) -> str:
    return f"{value:.9g}" if math.isfinite(value) else "NA"

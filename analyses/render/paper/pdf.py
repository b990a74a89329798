"""A Paper as PDF. Typst gets all text as JSON, so none of it is ever read as markup."""

import json
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from typing import Any

import typst

from analyses.render.figures import picture
from analyses.render.figures.fonts import BUNDLED
from analyses.render.figures.look import MILLIMETRES
from analyses.render.paper.panels import PADDING, panels
from analyses.render.paper.parts import Illustration, Paper, Part, Tabulation


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(font_paths=[str(BUNDLED)])


def write(paper: Paper) -> bytes:
    project = {"main.typ": files(__package__).joinpath("paper.typ").read_bytes()}
    parts = [_described(part, project) for part in paper.parts]
    content = {"title": paper.title, "byline": paper.byline, "padding": PADDING, "parts": parts}
    inputs = {"paper": json.dumps(content)}
    # Its type stubs leave out that it takes a dictionary of files.
    return typst.compile(project, font_paths=_fonts(), sys_inputs=inputs)  # type: ignore[call-overload]


def _described(part: Part, project: dict[str, bytes]) -> dict[str, Any]:
    described = part.model_dump(exclude={"cells"})
    if isinstance(part, Tabulation):
        described["panels"] = [asdict(panel) for panel in panels(part.cells)]
    if isinstance(part, Illustration):
        suffix = ".png" if part.flat else ".svg"
        project[name := f"{len(project)}{suffix}"] = picture(part.figure, suffix, part.look)
        width = MILLIMETRES[part.look.width_of(part.figure)]
        described |= {"file": name, "alt": part.alt, "width": width}
    return described

"""A Paper as PDF. Typst gets all text as JSON, so none of it is ever read as markup."""

import json
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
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
    with TemporaryDirectory() as folder:  # Typst can read nothing outside it
        template = Path(folder) / "paper.typ"
        template.write_bytes(files(__package__).joinpath(template.name).read_bytes())
        parts = [_described(part, Path(folder, str(n))) for n, part in enumerate(paper.parts)]
        content = {"title": paper.title, "byline": paper.byline, "padding": PADDING, "parts": parts}
        inputs = {"paper": json.dumps(content)}
        return typst.compile(template, font_paths=_fonts(), sys_inputs=inputs)


def _described(part: Part, stem: Path) -> dict[str, Any]:
    described = part.model_dump(exclude={"cells"})
    if isinstance(part, Tabulation):
        described["panels"] = [asdict(panel) for panel in panels(part.cells)]
    if isinstance(part, Illustration):
        file = stem.with_suffix(".png" if part.flat else ".svg")
        file.write_bytes(picture(part.figure, file.suffix, part.look))
        width = MILLIMETRES[part.look.width_of(part.figure)]
        described |= {"file": file.name, "alt": part.alt, "width": width}
    return described

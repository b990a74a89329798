"""The files that a table or figure can be saved as, for its Download menu."""

from django import template

from logitcore.document import Block, Figure

register = template.Library()

CSV = {"csv": ("CSV", "The numbers, unrounded")}
OF_FIGURES = {"png": ("PNG", "A picture at 300 dpi"), "svg": ("SVG", "A drawing to edit"), **CSV}
OF_TABLES = {"xlsx": ("Excel", "A workbook"), **CSV}


@register.filter
def downloads(block: Block) -> list[tuple[str, tuple[str, str]]]:
    return list((OF_FIGURES if isinstance(block, Figure) else OF_TABLES).items())

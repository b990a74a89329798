"""Which of this computer's fonts draw a figure's text."""

from functools import cache
from pathlib import Path

from matplotlib import get_data_path
from matplotlib.font_manager import fontManager, get_font

# Journals ask for Arial or its like. The last comes with matplotlib, so it is always there.
PREFERRED = ("Arial", "Liberation Sans", "Helvetica", "DejaVu Sans")
BUNDLED = Path(get_data_path()) / "fonts" / "ttf"


def families_for(text: str) -> list[str]:
    """The preferred font, then others for the scripts that it lacks."""
    needed = (_family_with(character) for character in ["a", *sorted(set(text))])
    return list(dict.fromkeys(filter(None, needed)))


@cache
def _family_with(character: str) -> str | None:
    if not character.isprintable():
        return None
    having = (name for name, file in _fonts() if get_font(file).get_char_index(ord(character)))
    return next(having, None)


@cache
def _fonts() -> list[tuple[str, str]]:
    files = {
        font.name: font.fname
        for font in fontManager.ttflist
        if font.style == font.stretch == "normal" and font.weight in (400, "normal")
        if font.name in PREFERRED or Path(font.fname).parent != BUNDLED
        if Path(font.fname).exists()  # matplotlib's list can outlive a font
    }
    names = dict.fromkeys([*PREFERRED, *sorted(files)])
    return [(name, files[name]) for name in names if name in files]

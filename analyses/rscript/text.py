"""R's notation. Whatever a user wrote reaches a script through `string`, `comment` or `symbol`."""

import re
import textwrap
import unicodedata
from collections.abc import Collection, Iterable
from importlib.resources import files
from itertools import count

WIDTH = 100
MAX_SYMBOL = 40
_RESERVED = {
    *("if", "else", "for", "in", "while", "repeat", "function", "next", "break", "TRUE", "FALSE"),
    *("NULL", "NA", "Inf", "NaN", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"),
}
_ESCAPES = {"\\": r"\\", '"': r"\"", "\n": r"\n", "\t": r"\t"}


def string(text: str) -> str:
    """Letters stay as their UTF-8 bytes, as in the CSV, so that the two agree in any locale."""
    return '"' + "".join(_ESCAPES.get(c) or _character(c) for c in text) + '"'


def _character(character: str) -> str:
    if character.isprintable():
        return character
    # R has no way to hold a null in a string.
    return "".join(rf"\x{byte:02x}" for byte in character.replace("\0", " ").encode())


def numeral(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def symbol(wanted: str, taken: Collection[str]) -> str:
    """A name that needs no backticks, which several modelling packages mishandle."""
    plain = unicodedata.normalize("NFKD", wanted).encode("ascii", "ignore").decode()
    stem = re.sub(r"[^\w.]+", "_", plain)[:MAX_SYMBOL].strip("_.")
    if not stem[:1].isalpha() or stem in _RESERVED:
        stem = f"x{stem}"
    names = (stem if n == 1 else f"{stem}_{n}" for n in count(1))
    return next(name for name in names if name not in taken)


def comment(text: str) -> str:
    shown = "".join(c if c.isprintable() else " " for c in text)
    return textwrap.fill(shown, WIDTH, initial_indent="# ", subsequent_indent="# ")


def heading(title: str) -> str:
    """RStudio lists these, and folds what is under them."""
    return f"\n\n# {title} ".ljust(WIDTH + 2, "-") + "\n"


def call(function: str, arguments: Iterable[str], indent: int = 0) -> str:
    """On one line if it is short, and otherwise filled over several."""
    given = list(arguments)
    if sum(len(argument) + 2 for argument in given) < WIDTH - 40:
        return f"{function}({', '.join(given)})"
    lines = [""]
    for argument in given:
        if lines[-1] and len(lines[-1]) + len(argument) > WIDTH - indent - 3:
            lines.append("")
        lines[-1] += f"{argument}, "
    return stacked(function, (line.removesuffix(", ") for line in lines), indent)


def stacked(function: str, arguments: Iterable[str], indent: int = 0) -> str:
    margin = " " * indent
    return f"{function}(\n" + ",\n".join(f"{margin}  {a}" for a in arguments) + f"\n{margin})"


def vector(items: Iterable[str], indent: int = 0) -> str:
    given = list(items)
    return given[0] if len(given) == 1 else call("c", given, indent)


def snippet(name: str) -> str:
    """R code that is the same in every script that has it."""
    return (files(__package__) / "snippets" / f"{name}.R").read_text("utf-8")

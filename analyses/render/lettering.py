"""Users' text made fit to print, and about how much room it takes."""

import re
import textwrap
import unicodedata

# XML, and so Word and SVG, cannot hold these.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
NARROW, BROAD = frozenset("ijlft.,:;!'|()[] "), frozenset("mwMW%@")
MAX_LINES = 6


def printable(text: str) -> str:
    return UNPRINTABLE.sub(" ", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return re.sub("[\t\n ]+", " ", printable(text)).strip()


def ems(text: str) -> float:
    """Errs on the wide side, since the font may be the reader's own."""
    return sum(map(_ems, text))


def _ems(character: str) -> float:
    if character in NARROW:
        return 0.33
    if character in BROAD or unicodedata.east_asian_width(character) in "WF":
        return 1
    return 0.53 if character.isascii() and character.isalnum() and not character.isupper() else 0.7


def wrapped(text: str, width: float) -> str:
    """In lines of about `width` ems."""
    text = one_line(text)
    if ems(text) <= width:
        return text
    characters = max(int(width * len(text) / ems(text)), 4)
    return textwrap.fill(text, characters, max_lines=MAX_LINES, placeholder="…")

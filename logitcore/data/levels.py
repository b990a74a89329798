"""One level for the spellings of a category that differ only in case or spacing."""

import re
import unicodedata
from collections import Counter, defaultdict

import pyarrow as pa
import pyarrow.compute as pc

from logitcore.data.grid import TEXT, Cells, matches
from logitcore.data.options import Decision, Notes
from logitcore.wording import quoted, quoted_list

_YES_NO_WORDS = {"yes", "no", "true", "false", "present", "absent"}
_YES_NO_LETTERS = ({"y", "n"}, {"t", "f"})
_GENOTYPE = re.compile(r"(?:([a-z])\1+)+")  # AaBb and aabb, once in lower case


def tidied(text: str) -> str:
    """One form for texts that look the same: Macs, for one, store accents apart from letters."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


def _bare(text: str) -> str:
    """Without case, width or closing punctuation, which rarely tell two levels apart."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".,;") or text


def merge_spellings(name: str, cells: Cells, chosen: str, notes: Notes) -> Cells:
    tally = pc.value_counts(cells.drop_null())
    spellings = tally.field("values")
    is_tidy = matches(spellings, "[!-~]+(?: [!-~]+)*").all()
    if is_tidy and len(pc.unique(pc.ascii_rtrim(pc.ascii_lower(spellings), ".,;"))) == len(
        spellings
    ):
        return cells
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    renamed: dict[str, str] = {}
    for spelling, count in zip(
        spellings.to_pylist(), tally.field("counts").to_pylist(), strict=True
    ):
        tidy = renamed[spelling] = tidied(spelling)
        groups[_bare(tidy) if chosen == "together" else tidy.lower()][tidy] += count
    merged = {} if chosen == "apart" else _merge_cases(name, groups, chosen, notes)
    renamed = {old: merged.get(tidy, tidy) for old, tidy in renamed.items()}
    if all(old == new for old, new in renamed.items()):
        return cells
    return pa.array(list(renamed.values()), TEXT).take(pc.index_in(cells, spellings))


def _merge_cases(
    name: str, groups: dict[str, Counter[str]], chosen: str, notes: Notes
) -> dict[str, str]:
    yes_no = _YES_NO_WORDS.union(*(p for p in _YES_NO_LETTERS if set(groups) - _YES_NO_WORDS <= p))
    merged: dict[str, str] = {}
    alike: dict[str, list[str]] = defaultdict(list)
    for key, counts in groups.items():
        is_word = key in yes_no or all(map(_is_plain_word, counts))
        if chosen == "together" or (is_word and not _GENOTYPE.fullmatch(key)):
            (commonest, _), *others = counts.most_common()
            merged |= {spelling: commonest for spelling, _ in others}
        if not _GENOTYPE.fullmatch(key):
            alike[_bare(key)] += [spelling for spelling in counts if spelling not in merged]
    if apart := [spelling for group in alike.values() if len(group) > 1 for spelling in group]:
        text = f"In {quoted(name)}, {quoted_list(apart)} stay different levels."
        notes.append(Decision(text, {"They are the same": {"spellings": "together"}}, name))
    if merged:
        text = (
            f"In {quoted(name)}, {quoted_list(list(merged))} joined the commonest spelling "
            f"({quoted_list(list(dict.fromkeys(merged.values())))})."
        )
        notes.append(Decision(text, {"Keep them apart": {"spellings": "apart"}}, name))
    return merged


def _is_plain_word(text: str) -> bool:
    forms = (text.lower(), text.upper(), text.title(), text.capitalize())
    return sum(map(str.isalpha, text)) >= 3 and text in forms

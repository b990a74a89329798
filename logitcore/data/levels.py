"""One level for the spellings of a category that differ only in case or spacing."""

import re
from collections import Counter, defaultdict

import pyarrow as pa
import pyarrow.compute as pc

from logitcore.data.grid import TEXT
from logitcore.data.wording import quoted, quoted_list

_YES_NO_WORDS = {"yes", "no", "true", "false", "present", "absent"}
_YES_NO_LETTERS = ({"y", "n"}, {"t", "f"})
_GENOTYPE = re.compile(r"(?:([a-z])\1+)+")  # AaBb and aabb, once in lower case


def merge_spellings(name: str, cells: pa.Array, notes: list[str]) -> pa.Array:
    tally = pc.value_counts(cells.drop_null())
    spellings = tally.field("values")
    keys = pc.utf8_lower(pc.replace_substring_regex(spellings, r"[\s\p{Zs}]+", " "))
    if len(pc.unique(keys)) == len(keys):
        return cells
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for key, entry in zip(keys.to_pylist(), tally.to_pylist(), strict=True):
        groups[key][entry["values"]] = entry["counts"]
    yes_no = _YES_NO_WORDS.union(*(p for p in _YES_NO_LETTERS if set(groups) - _YES_NO_WORDS <= p))
    renamed: dict[str, str] = {}
    kept_apart: list[str] = []
    for key, counts in groups.items():
        if key in yes_no or _are_one_word(key, {" ".join(s.split()) for s in counts}):
            (commonest, _), *others = counts.most_common()
            renamed |= {spelling: commonest for spelling, _ in others}
        elif not _GENOTYPE.fullmatch(key):
            kept_apart += counts
    if kept_apart:
        notes.append(f"In {quoted(name)}, {quoted_list(kept_apart)} stay different levels.")
    if not renamed:
        return cells
    notes.append(
        f"In {quoted(name)}, {quoted_list(list(renamed))} joined the commoner spelling "
        f"({quoted_list(list(dict.fromkeys(renamed.values())))})."
    )
    positions = pc.index_in(cells, pa.array(list(renamed), TEXT))
    return pc.coalesce(pa.array(list(renamed.values()), TEXT).take(positions), cells)


def _are_one_word(key: str, spellings: set[str]) -> bool:
    if len(spellings) == 1:
        return True
    is_word = sum(map(str.isalpha, key)) >= 3 and not _GENOTYPE.fullmatch(key)
    return is_word and all(
        s in (s.lower(), s.upper(), s.title(), s.capitalize()) for s in spellings
    )

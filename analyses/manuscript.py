"""The report that one click makes of an analysis: what a paper needs, then a supplement."""

from collections.abc import Iterable

from django.utils.text import slugify

from analyses.render.paper.parts import Heading, Paper, Paragraph, Part
from analyses.render.paper.typesetter import NEW_PARAGRAPH, Typesetter, is_warning, lists_rows
from analyses.study import Study
from analyses.writeup import draft
from analyses.writeup.comparing import reported_doses
from analyses.writeup.facts import Facts
from logitcore import __version__
from logitcore.document import Block, Document, Headline, Notice, Prose, Table
from logitcore.model.formula import write_formula
from logitcore.results import OVERVIEW, SECTIONS, TABS
from logitcore.wording import every, quoted

MAIN = (
    *("curves", "probability_plot", "coefficients", "term_tests", "odds_ratios", "forest"),
    *("random_effects", "comparison", "averaged", "effective_doses", "summary"),
)
MAX_LISTED_ROWS = 60  # a longer list of the data's rows is for a spreadsheet
MAX_TABLE_ROWS = 150  # and so is any longer table, such as every pair of 18 levels
SOFTWARE = f"Made with Logitweb {__version__}."


def by_tab(document: Document) -> dict[str, list[Block]]:
    """Each block once, under the first tab that shows it."""
    found: dict[str, list[Block]] = {tab: [] for tab in TABS}
    latest = {block.id: block for block in document.blocks}
    for section in SECTIONS:
        ids = [block.id for block in document.sections.get(section.name, [])]
        found[section.tab] += [latest.pop(name) for name in ids if name in latest]
    return found


def warnings_in(document: Document) -> list[Notice]:
    """What must be known about the fit before any of its numbers."""
    verdict = [block for block in document.blocks if block.id == "verdict"]
    return list(filter(is_warning, [*document.sections[OVERVIEW.name], *verdict]))


def notices_beside(document: Document, block: Block) -> list[Notice]:
    """What its section says of it, such as that compared models lost some rows."""
    sections = (s for s in document.sections.values() if any(b.id == block.id for b in s))
    return [other for other in next(sections, []) if isinstance(other, Notice)]


def drafted_sections(study: Study) -> list[Prose]:
    """Methods, results and references as one block each, under ids that any run of theirs has."""
    sections: list[Prose] = []
    for block in draft(study):
        if isinstance(block, Prose) and block.title:
            sections.append(block.model_copy(update={"id": slugify(block.title)}))
        elif isinstance(block, Prose):
            sections[-1].sentences += [NEW_PARAGRAPH, *block.sentences]
    return sections


def manuscript(study: Study) -> Paper:
    document, typesetter = study.document, Typesetter()
    headline, *notices = document.sections[OVERVIEW.name]
    assert isinstance(headline, Headline)
    blocks, tabs, warnings = (
        {b.id: b for b in document.blocks},
        by_tab(document),
        warnings_in(document),
    )
    tabs["summary"][:0] = notices
    aside = () if reported_doses(Facts(study)) else ("effective_doses",)
    chosen = (blocks[n] for n in MAIN if n in blocks and n not in aside and not _is_long(blocks[n]))
    main = [*{b.id: b for c in chosen for b in (*notices_beside(document, c), c)}.values()]

    def set_out(blocks: Iterable[Block]) -> list[Part]:
        return [part for block in blocks for part in typesetter.headed(block, 1)]

    parts = [
        Paragraph.of(f"{headline.text}: {headline.detail}"),
        Paragraph.of(write_formula(study.spec), "code"),
        *set_out([*warnings, *drafted_sections(study)]),
        *[Heading.of("Tables and figures")] * bool(main),
        *set_out(main),
        *_supplement(tabs, {*_said_already(blocks), *(block.id for block in [*warnings, *main])}),
        Paragraph.of(f"{study.credit} {SOFTWARE}".strip(), "small"),
    ]
    return Paper(title=study.title, byline=f"Data: {study.file_name}", parts=parts)


def _said_already(blocks: dict[str, Block]) -> set[str]:
    """The draft gives the effects in words, and the check-up's table has each check that passed.
    The plot of quantile residuals stays, because reviewers ask for it."""
    passed = {name for name, b in blocks.items() if isinstance(b, Prose) and b.verdict == "ok"}
    evidence = {name.replace("check_", "evidence_") for name in passed} - {"evidence_residuals"}
    return {"effects", *passed, *evidence}


def _supplement(tabs: dict[str, list[Block]], shown: set[str]) -> list[Part]:
    typesetter = Typesetter("S")
    parts: list[Part] = []
    too_long: list[str] = []
    for tab, blocks in tabs.items():
        rest = [block for block in blocks if block.id not in shown]
        too_long += [block.title for block in rest if isinstance(block, Table) and _is_long(block)]
        kept = [block for block in rest if not _is_long(block)]
        section = [part for block in kept for part in typesetter.headed(block, 3)]
        parts += [Heading.of(TABS[tab], 2), *section] if section else []
    if too_long:
        names = every(map(quoted, too_long))
        where = "Each can be downloaded from the analysis, or added to a report."
        parts.append(Paragraph.of(f"Left out as detail: {names}. {where}", "small"))
    return [Heading.of("Supplement", new_page=True), *parts] if parts else []


def _is_long(block: Block) -> bool:
    if not isinstance(block, Table) or block.id == "coefficients":
        return False
    most = MAX_LISTED_ROWS if lists_rows(block) else MAX_TABLE_ROWS
    return block.folded or len(block.rows) > most

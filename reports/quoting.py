"""What a run has that a report can quote."""

from collections.abc import Collection
from dataclasses import dataclass

from analyses.manuscript import by_tab, drafted_sections, notices_beside, warnings_in
from analyses.models import Run
from analyses.render.lettering import one_line
from analyses.render.paper.typesetter import Quotable, is_quotable, is_warning
from analyses.results import Results, document_of, gather, study_of
from logitcore.results import TABS
from reports.errors import Declined, NotReady

DRAFT = "draft"  # stands where a tab would, for the drafted paragraphs
PLACES = {DRAFT: "Drafted text", **TABS}
PATIENCE_SECONDS = 5


@dataclass(frozen=True)
class Quote:
    run: Run
    tab: str
    block: Quotable
    warnings: str

    @property
    def name(self) -> str:
        return f"{self.tab}:{self.block.id}"

    @property
    def fields(self) -> dict[str, object]:
        """Of an Item."""
        block = self.block.model_dump_json()
        return {"run": self.run, "tab": self.tab, "block_json": block, "warnings": self.warnings}


def finished(run: Run, tabs: Collection[str], asker: int | None, patience: float = 0) -> Results:
    """With no tab still to come, and the first one computed. The document names any that failed."""
    results = gather(run, tabs, patience, asker)
    if not results.tabs:
        raise Declined("The analysis has no outcome yet, so it has no results.")
    if any(job.pending for job in results.tabs.values()):
        raise NotReady
    if reason := results.failures.get(next(iter(tabs))):
        raise Declined(reason)
    return results


def available(run: Run, places: Collection[str], asker: int) -> dict[str, Quote]:
    """By name. A place is a tab, or the draft, which draws on every tab."""
    tabs = TABS if DRAFT in places else [tab for tab in TABS if tab in places]
    results = finished(run, tabs, asker, PATIENCE_SECONDS)
    document = results.document
    checked = document | document_of(results.checkup) if results.checkup else document
    of_fit = warnings_in(checked)

    def warnings(block: Quotable) -> str:
        notices = [*of_fit, *filter(is_warning, notices_beside(document, block))]
        return "\n".join(dict.fromkeys(one_line(notice.text) for notice in notices))

    blocks = by_tab(document)
    if DRAFT in places:
        blocks[DRAFT] = [*drafted_sections(study_of(run, document))]
    quotes = (
        Quote(run, tab, block, warnings(block))
        for tab in PLACES
        for block in blocks.get(tab, [])
        if is_quotable(block)
    )
    return {quote.name: quote for quote in quotes}


def chosen(run: Run, names: list[str], asker: int) -> list[Quote]:
    """In the order of their names. A block can move to another tab when the model changes."""
    places = {name.partition(":")[0] for name in names}
    if not places or not places <= set(PLACES):
        raise Declined("Tick at least one thing to add.")
    keys = [(tab == DRAFT, block_id) for tab, _, block_id in (n.partition(":") for n in names)]
    for searched in (places, PLACES):
        found = {(q.tab == DRAFT, q.block.id): q for q in available(run, searched, asker).values()}
        if all(key in found for key in keys):
            return [found[key] for key in keys]
    raise Declined("The analysis does not have that result now.")

"""Methods and results paragraphs for an author to edit. Every number is one that the run stored."""

from collections.abc import Iterable

from analyses.render.paper.typesetter import REFERENCES
from analyses.study import Study
from analyses.writeup import comparing, effects, methods, results
from analyses.writeup.facts import Facts
from analyses.writeup.preparation import preparation
from logitcore.document import Block, Prose, Sentence


def draft(study: Study) -> list[Block]:
    """One block a paragraph, titled where it starts a section, and then the references."""
    facts = Facts(study)
    sections: dict[str, list[Iterable[str]]] = {
        "Methods": [
            preparation(facts),
            methods.model(facts),
            [*methods.inference(facts), *comparing.methods(facts), methods.software(facts)],
        ],
        "Results": [
            [*results.sample(facts), *effects.term_tests(facts)],
            [*effects.effects(facts), *comparing.doses(facts)],
            [*results.variation(facts), *results.adequacy(facts)],
            comparing.results(facts),
        ],
    }
    blocks: list[Block] = []
    for title, paragraphs in sections.items():
        written = filter(
            None, ([Sentence(before=s) for s in paragraph] for paragraph in paragraphs)
        )
        blocks += [
            Prose(id=f"{title.lower()}_{n}", title=title * (n == 1), sentences=sentences)
            for n, sentences in enumerate(written, 1)
        ]
    entries = [reference.entry for reference in sorted(facts.cited)]
    return [*blocks, Prose(id=REFERENCES, title="References", sentences=entries)]

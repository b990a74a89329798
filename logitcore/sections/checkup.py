"""The check-up: one line of verdict, the table of checks, and a card for each."""

from collections.abc import Iterator
from typing import Any

from logitcore.checks.examination import CHECKS, Examination, examine
from logitcore.checks.finding import CAUTION_P, PROBLEM_P, Finding
from logitcore.checks.subject import Subject
from logitcore.document import Block, Column, Figure, Notice, Prose, Sentence, Setting, Table
from logitcore.sections.checkup_changes import before_and_after
from logitcore.sections.context import Context
from logitcore.sections.patterns import without
from logitcore.sections.remedies import remedies
from logitcore.wording import counted, p_equals, quoted

MAX_VERDICT_FIXES = 5
COLUMNS = [
    Column(key="name", label="Check", kind="text"),
    Column(key="verdict", label="Verdict", kind="verdict"),
    Column(key="extent", label="Size", kind="text", help="How large the trouble is, if any."),
    Column(key="finding", label="Finding", kind="text"),
]


def checkup(context: Context) -> Iterator[Block]:
    exam = examine(Subject(context.spec, context.fit))
    changes, refit = list(before_and_after(context, exam)), list(without(context))
    verdict = _verdict(context, exam)
    # A fix can be clicked on any tab, so the verdict says where its outcome is.
    if refit:
        verdict.text += (
            " The check-up shows the fit with and without the rows chosen, side by side."
        )
    elif changes:
        verdict.text += " The check-up shows before and after the fix."
    yield from (verdict, *refit, *changes)
    for check in exam.flagged:
        yield from _cards(context, exam, check)
    yield Table(
        id="checkup",
        title="Every check",
        columns=COLUMNS,
        rows=[_row(check, found) for check, found in exam.findings.items()],
        notes=[
            f"A problem is large enough to matter and has p < {PROBLEM_P}, after allowing for all "
            f"that its check tried; a caution has p < {CAUTION_P}. Simulations use seed "
            f"{context.spec.bootstrap.seed}. No check can show that a model is right."
        ],
    )
    yield _where_and_when(context)
    for check, found in exam.findings.items():
        if found.verdict == "ok":
            yield from _cards(context, exam, check)


def _row(check: str, found: Finding) -> dict[str, Any]:
    return {
        "check": check,
        "name": CHECKS[check].name,
        "verdict": found.verdict,
        "size": found.size,
        "extent": found.extent,
        "p": found.p,
        "finding": found.sentence,
    }


def _verdict(context: Context, exam: Examination) -> Notice:
    if not exam.flagged:
        return Notice(id="verdict", level="ok", text=f"No problems found in {_made(exam)}.")
    check = exam.flagged[0]
    leader = exam.findings[check]
    if announced := _announced(context, check):
        text = _apart_from(announced, exam)
    else:
        explains = any(map(exam.may_follow, exam.flagged))
        opening = "Main problem" if explains else leader.verdict.capitalize()
        text = f"{opening}: {leader.brief}. In all, {_made(exam)} found {_tally(exam)}."
    offered = remedies(context, leader.fixes)
    if check == "separation" and context.fit.has_infinite_estimates:
        # The notice of separation, just below, offers the others.
        offered = [r for r in offered if r.changes.get("method") == "firth"]
    return Notice(
        id="verdict",
        level="problem" if leader.verdict == "problem" else "caution",
        text=text,
        remedies=offered[:MAX_VERDICT_FIXES],
    )


def _announced(context: Context, check: str) -> str:
    """The check's fault, if the overview has a notice of it, which the verdict need not repeat."""
    if check == "separation":
        return "the separation" if context.fit.separated.any() else "the runaway group variance"
    if check == "collinearity" and context.fit.whole.basis.redundant.any():
        return "the coefficients that cannot be estimated"
    return ""


def _apart_from(announced: str, exam: Examination) -> str:
    rest = Examination({c: found for c, found in exam.findings.items() if c != exam.flagged[0]})
    opening = f"Apart from {announced}, {_made(rest)} found"
    if not rest.flagged:
        return f"{opening} nothing further."
    first = ", starting with this" * (len(rest.flagged) > 1)
    return f"{opening} {_tally(rest)}{first}: {rest.findings[rest.flagged[0]].brief}."


def _made(exam: Examination) -> str:
    return counted(sum(f.verdict != "not_applicable" for f in exam.findings.values()), "check")


def _tally(exam: Examination) -> str:
    verdicts = [found.verdict for found in exam.findings.values()]
    return " and ".join(
        counted(verdicts.count(kind), kind) for kind in ("problem", "caution") if kind in verdicts
    )


def _cards(context: Context, exam: Examination, check: str) -> Iterator[Block]:
    found, name = exam.findings[check], CHECKS[check].name
    sentences = [Sentence(before=found.sentence)]
    if found.flagged and exam.may_follow(check):
        after = f": {exam.findings[exam.flagged[0]].brief}. Mend that first."
        sentences.append(Sentence(before="This ", stressed="may be only a symptom", after=after))
    notes = [CHECKS[check].meaning]
    if found.extent:
        chance = "" if found.p is None else f" ({p_equals(found.p)})"
        notes.append(f"Size: {found.extent}{chance}.")
    if context.fit.has_likelihood:
        gains = (fix for fix in found.fixes if (fix.gain or 0) >= 1)
        notes += [f"{quoted(fix.label)} lowers AIC by {fix.gain:,.0f}." for fix in gains]
    yield Prose(
        id=f"check_{check}",
        title=name,
        verdict=found.verdict,
        sentences=sentences,
        remedies=remedies(context, found.fixes),
        notes=notes,
    )
    if picture := found.picture:
        yield Figure(
            id=f"evidence_{check}",
            title=picture.title,
            alt=f"{picture.title}. {found.sentence}",
            x=picture.x,
            y=picture.y,
            marks=picture.marks,
            legend=picture.legend,
            size_label=picture.size_label,
            notes=[picture.reading],
            compact=True,
        )


def _holds_dates(context: Context, name: str) -> bool:
    column = context.table.columns[name]
    return column.is_date and not column.doubt


def _where_and_when(context: Context) -> Table:
    """A table with no rows, since it is only there for its controls."""
    spec, columns = context.spec, context.table.columns
    others = [name for name in columns if name not in spec.outcome.columns]
    numbers = [name for name in others if columns[name].numbers is not None]
    times = [name for name in others if name in numbers or _holds_dates(context, name)]
    choices = {"x": ("East or longitude", numbers), "y": ("North or latitude", numbers)}
    return Table(
        id="where_and_when",
        title="Where and when",
        columns=[],
        rows=[],
        settings=[
            Setting(
                field=f"checkup.{field}",
                label=label,
                value=getattr(spec.checkup, field),
                options={"": "none"} | {name: name for name in names},
            )
            for field, (label, names) in (choices | {"time": ("Time or date", times)}).items()
        ],
        notes=["Name these columns to check whether rows near in space or in time are alike."],
    )

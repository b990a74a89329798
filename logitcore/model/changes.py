"""From one Spec to another: what differs, and the same question about renamed columns."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from logitcore.model.formula import write_group
from logitcore.model.spec import GroupTerm, Rival, Spec, Term
from logitcore.model.syntax import Call, Expression, Name, Operation, label, parse_expression
from logitcore.wording import listed

_SETTINGS = ("method", "link", "quadrature", "intervals", "confidence")
_SWITCHES = {"intercept": "the intercept", "pool": "pooling", "case_control": "case-control"}
_OTHERS = {
    "recodes": "changed which levels are merged or left out",
    "compare": "changed the comparison",
    "checkup": "named the columns of place or time",
    "bootstrap": "changed the bootstrap's settings",
}


def describe_change(old: Spec, new: Spec) -> str:
    """In the past tense, with no subject."""
    return "; ".join(_changes(old, new)) or "changed how the results are shown"


def _parts(spec: Spec) -> list[str]:
    return [label(text) for text in (*map(":".join, spec.terms), *map(write_group, spec.groups))]


def _changes(old: Spec, new: Spec) -> Iterator[str]:
    if (outcome := new.outcome) != old.outcome:
        chosen = listed(label(text) for text in (outcome.response, outcome.partner) if text)
        yield f"set the outcome to {chosen or 'nothing'}" + f" = {outcome.event}" * bool(
            outcome.event
        )
    for verb, has, lacks in (("added", new, old), ("removed", old, new)):
        if parts := [part for part in _parts(has) if part not in _parts(lacks)]:
            yield f"{verb} {listed(parts)}"
    for name, level in new.references.items() - old.references.items():
        yield f"made {level} the reference of {name}"
    changed = {name: value for name, value in new if value != getattr(old, name)}
    yield from (f"set the {name} to {changed[name]}" for name in _SETTINGS if name in changed)
    for name, words in _SWITCHES.items():
        if name in changed:
            yield f"turned {words} {'on' if changed[name] else 'off'}"
    yield from (words for name, words in _OTHERS.items() if name in changed)


def with_renamed_columns(spec: Spec, names: Mapping[str, str]) -> Spec:
    def tree(part: Expression) -> Expression:
        if isinstance(part, Operation | Call):
            return replace(part, operands=tuple(map(tree, part.operands)))
        return Name(names.get(part.column, part.column)) if isinstance(part, Name) else part

    def text(expression: str) -> str:
        return expression and str(tree(parse_expression(expression)))

    def terms(model: Spec | Rival | GroupTerm) -> tuple[Term, ...]:
        return tuple(tuple(map(text, term)) for term in model.terms)

    def keys(entries: Mapping[str, Any]) -> dict[str, Any]:
        return {names.get(name, name): value for name, value in entries.items()}

    def model(old: Spec | Rival) -> dict[str, Any]:
        groups = [
            group.replace(factors=[names.get(f, f) for f in group.factors], terms=terms(group))
            for group in old.groups
        ]
        return {"terms": terms(old), "groups": groups, "recodes": keys(old.recodes)}

    outcome, view = spec.outcome, spec.view
    return spec.replace(
        **model(spec),
        outcome=outcome.replace(response=text(outcome.response), partner=text(outcome.partner)),
        references=keys(spec.references),
        view=view.replace(
            axis=names.get(view.axis, view.axis),
            held=keys(view.held),
            per=keys(view.per),
            at=keys(view.at),
        ),
        checkup={role: names.get(name, name) for role, name in spec.checkup},
        compare=spec.compare.replace(
            rivals=[rival.replace(**model(rival)) for rival in spec.compare.rivals],
            by=names.get(spec.compare.by, spec.compare.by),
        ),
        before=None,
    )

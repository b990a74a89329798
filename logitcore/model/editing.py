"""Changes to a Spec, of the size of one click."""

from collections.abc import Callable, Iterable
from itertools import combinations

from logitcore.model.spec import GroupTerm, Spec, Term
from logitcore.model.syntax import Name, columns_in, label, parse_expression, walk


def columns_of(term: Term) -> set[str]:
    return {column for text in term for column in columns_in(parse_expression(text))}


def main_variables(spec: Spec) -> dict[str, str]:
    """For each column that has a term to itself, the first such term's variable."""
    found: dict[str, str] = {}
    for term in spec.terms:
        if len(term) == 1 and len(columns := columns_of(term)) == 1:
            found.setdefault(columns.pop(), term[0])
    return found


def with_terms(spec: Spec, terms: Iterable[Term]) -> Spec:
    """Terms are kept once each, and ordered as R would order the printed formula."""
    distinct = sorted(dict.fromkeys(tuple(dict.fromkeys(term)) for term in terms), key=len)
    order = list(dict.fromkeys(text for term in distinct for text in term))
    ordered = dict.fromkeys(tuple(sorted(term, key=order.index)) for term in distinct)
    return spec.replace(terms=tuple(ordered))


def add_predictor(spec: Spec, column: str) -> Spec:
    if column in main_variables(spec):
        return spec
    in_use = (text for text in spec.variables if columns_of((text,)) == {column})
    return with_terms(spec, [*spec.terms, (next(in_use, str(Name(column))),)])


def remove_predictor(spec: Spec, column: str) -> Spec:
    return _rewritten(spec, lambda terms: (t for t in terms if column not in columns_of(t)))


def _rewritten(spec: Spec, change: Callable[[tuple[Term, ...]], Iterable[Term]]) -> Spec:
    """With the same change made to the fixed terms and to the random slopes."""
    groups = (group.replace(terms=tuple(change(group.terms))) for group in spec.groups)
    return with_groups(with_terms(spec, change(spec.terms)), groups)


def with_groups(spec: Spec, groups: Iterable[GroupTerm]) -> Spec:
    tidy = (
        g.replace(correlated=g.correlated or not g.terms) for g in groups if g.terms or g.intercept
    )
    return spec.replace(groups=tuple(dict.fromkeys(tidy)))


def remove_term(spec: Spec, unwanted: Term) -> Spec:
    return with_terms(spec, (term for term in spec.terms if set(term) != set(unwanted)))


def replace_variable(spec: Spec, old: str, new: str) -> Spec:
    return _rewritten(
        spec, lambda terms: (tuple(new if t == old else t for t in term) for term in terms)
    )


def add_interaction(spec: Spec, variables: Term) -> Spec:
    """With every term that it contains, as R's `*` does."""
    sizes = range(1, len(variables) + 1)
    return with_terms(spec, [*spec.terms, *(t for n in sizes for t in combinations(variables, n))])


def pruned(spec: Spec) -> Spec:
    """Without choices about columns that have left the model, so equal questions look equal."""
    parts = (part for text in spec.variables for part in walk(parse_expression(text)))
    names = {label(str(part)) for part in parts}
    view, groupings = spec.view, {group.key for group in spec.groups}
    return spec.replace(
        references={
            c: level for c, level in spec.references.items() if c in spec.predictor_columns
        },
        recodes={c: levels for c, levels in spec.recodes.items() if c in spec.predictor_columns},
        view=view.replace(
            axis=view.axis if view.axis in spec.predictor_columns else "",
            held={name: value for name, value in view.held.items() if name in names},
            labels={name: value for name, value in view.labels.items() if name in spec.columns},
            at={name: value for name, value in view.at.items() if name in names | groupings},
            per={name: value for name, value in view.per.items() if name in names},
        ),
    )

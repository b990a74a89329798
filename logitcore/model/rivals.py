"""The models that a Spec is compared with: other right-hand sides for the same outcome."""

from collections.abc import Collection, Iterable

from logitcore.errors import Refusal
from logitcore.model.formula import read_formula, write_formula
from logitcore.model.spec import MAX_RIVALS, Outcome, Rival, Spec

NO_TERMS = "intercept only"
METHOD_NAMES = {"quasi": "quasi-binomial", "firth": "Firth", "betabinomial": "beta-binomial"}


def rival_of(spec: Spec) -> Rival:
    own = {field: getattr(spec, field) for field in Rival.model_fields}
    recodes = {c: levels for c, levels in spec.recodes.items() if c in spec.predictor_columns}
    return Rival(**own).replace(recodes=recodes, pool=spec.pool and spec.method == "quasi")


def identity(rival: Rival) -> str:
    """The same for two models that differ only in the order of their terms."""
    terms = sorted(tuple(sorted(term)) for term in rival.terms)
    recodes = {c: dict(sorted(levels.items())) for c, levels in sorted(rival.recodes.items())}
    groups = sorted(rival.groups, key=str)
    return rival.replace(terms=terms, groups=groups, recodes=recodes).model_dump_json()


def with_rivals(spec: Spec, rivals: Iterable[Rival]) -> Spec:
    distinct = tuple({identity(rival): rival for rival in rivals}.values())
    if len(distinct) > MAX_RIVALS:
        raise Refusal(
            f"Up to {MAX_RIVALS} models can be compared by name. For more, fit all subsets.",
            "settings",
        )
    return spec.replace(compare=spec.compare.replace(rivals=distinct))


def read_rival(text: str, columns: Collection[str], spec: Spec) -> Rival:
    """A typed formula, with the Spec's link and method. Its outcome may be left out."""
    own = write_formula(spec).partition(" ~ ")[0]
    text = text.strip().removeprefix("~")
    typed = read_formula(text if "~" in text else f"{own} ~ {text}", columns, spec)
    if typed.outcome not in (spec.outcome, Outcome(response=spec.outcome.response)):
        raise Refusal(f"Only models of one outcome can be compared: here, {own}.", "formula")
    return rival_of(typed.replace(method="binomial") if typed.groups else typed)


def numbered_models(spec: Spec) -> dict[int, Rival]:
    """The Spec's own model is 1. Then come its rivals, and the model before a remedy."""
    models = [rival_of(spec), *spec.compare.rivals]
    if spec.before and spec.before.outcome == spec.outcome:
        models.append(rival_of(spec.before))
    first: dict[str, tuple[int, Rival]] = {}
    for number, model in enumerate(models, 1):
        first.setdefault(identity(model), (number, model))
    return dict(first.values())


def describe(rival: Rival, beside: Rival) -> str:
    """Its right-hand side, and whatever else tells it from the model `beside` it."""
    sides = Spec(terms=rival.terms, intercept=rival.intercept, groups=rival.groups)
    details = [METHOD_NAMES[rival.method]] if rival.method in METHOD_NAMES else []
    details += [f"{rival.link} link"] * (rival.link != "logit" or beside.link != "logit")
    details += [
        f"{level} merged with {target}" if target else f"without {level}"
        for levels in rival.recodes.values()
        for level, target in levels.items()
    ]
    formula = write_formula(sides).removeprefix("~ ")
    formula = NO_TERMS if formula == "1" else formula
    return f"{formula}; {', '.join(details)}" if details else formula

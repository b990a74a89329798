"""Applies a submitted workbench form to the Spec that it was drawn from.

The whole form is sent each time and compared with how it was drawn, so a request that overtakes
an earlier one carries the earlier change too.
"""

import json
from typing import Any

from django.http import QueryDict
from pydantic import ValidationError

from analyses.controls import Controls
from analyses.selects import changes_in
from logitcore.errors import Refusal
from logitcore.model import editing
from logitcore.model.formula import read_formula, write_formula
from logitcore.model.outcome import conventional_event
from logitcore.model.spec import Spec

REMEDY_FIELDS = ("terms", "groups", "method", "quadrature", "recodes", "link", "pool")
SETTING_GROUPS = ("view", "bootstrap", "checkup", "compare")


def apply_formula(controls: Controls, typed: str) -> Spec:
    if typed.split() == controls.formula.split():
        return controls.spec
    return read_formula(typed, controls.overview.by_name, controls.spec)


def apply_clicks(controls: Controls, posted: QueryDict, spec: Spec) -> Spec:
    """`spec` is that of the controls, with any typed formula already applied."""
    spec = _outcome(controls, posted, spec)
    spec = _terms(controls, posted, spec)
    spec = controls.groups.apply(posted, spec)
    spec = _predictors(controls, posted, spec)
    spec = _remedy(controls, posted, _model(controls, posted, spec))
    if spec.intervals == controls.spec.intervals == controls.spec.default_intervals:
        spec = spec.replace(intervals=spec.default_intervals)
    spec = with_defaults(Controls(controls.overview, spec))
    if spec.replace(view=controls.spec.view) == controls.spec:
        return spec
    return spec.replace(before=controls.spec.replace(before=None) if "remedy" in posted else None)


def _remedy(controls: Controls, posted: QueryDict, spec: Spec) -> Spec:
    if "remedy" not in posted:
        return spec
    try:
        changes = dict(json.loads(str(posted["remedy"])))
        spec = spec.replace(
            **{field: changes[field] for field in REMEDY_FIELDS if field in changes},
            view=spec.view.replace(**changes.get("view", {})),
        )
    except (ValueError, TypeError):
        raise Refusal("That change could not be made.", "predictors") from None
    # It came back from the browser, so its terms are checked like a typed formula's.
    checked = read_formula(write_formula(spec), controls.overview.by_name)
    return spec.replace(terms=checked.terms, groups=checked.groups)


def with_defaults(controls: Controls) -> Spec:
    """A stored Spec names its event, so it means the same whatever later conventions are."""
    outcome = controls.spec.outcome
    if outcome.form != "binary" or outcome.event:
        return controls.spec
    event = conventional_event(controls.outcome_values)
    return controls.spec.replace(outcome=outcome.replace(event=event))


def _outcome(controls: Controls, posted: QueryDict, spec: Spec) -> Spec:
    changes = changes_in(controls.outcome, posted)
    if not changes:
        return spec
    outcome = spec.outcome.replace(**changes)
    if changes.keys() & {"form", "response"}:
        outcome = outcome.replace(event="")
    # A column of trials must not turn into one of failures unnoticed.
    if "form" in changes and {outcome.form, spec.outcome.form} != {"trials", "proportion"}:
        outcome = outcome.replace(partner="")
    spec = spec.replace(outcome=outcome)
    if "response" in changes:
        for column in outcome.response_columns:
            spec = editing.remove_predictor(spec, column)
    return spec


def _terms(controls: Controls, posted: QueryDict, spec: Spec) -> Spec:
    for key in controls.extra_terms.keys() - posted.getlist("term"):
        spec = editing.remove_term(spec, controls.terms[key])
    for key in controls.recodes.keys() - posted.getlist("recode"):
        column, level, _ = controls.recodes[key]
        others = {old: new for old, new in spec.recodes[column].items() if old != level}
        spec = spec.replace(recodes=spec.recodes | {column: others})
    if posted.get("action") == "interact":
        chosen = (controls.terms.get(str(posted.get(s.name)), ()) for s in controls.interaction)
        variables = tuple(dict.fromkeys(text for term in chosen for text in term))
        if not 2 <= len(variables) <= 6:
            raise Refusal("An interaction joins two to six different predictors.", "predictors")
        spec = editing.add_interaction(spec, variables)
    return spec


def _predictors(controls: Controls, posted: QueryDict, spec: Spec) -> Spec:
    ticked = set(posted.getlist("predictor"))
    for control in controls.predictors:
        name = control.column.name
        for variable in changes_in([control.form], posted).values():
            spec = editing.replace_variable(spec, control.variable, variable)
        for level in changes_in([control.reference], posted).values():
            spec = spec.replace(references=spec.references | {name: level})
        if (str(control.position) in ticked) != bool(control.variable):
            change = editing.remove_predictor if control.variable else editing.add_predictor
            spec = change(spec, name)
    return spec


def _model(controls: Controls, posted: QueryDict, spec: Spec) -> Spec:
    changes: dict[str, Any] = changes_in(controls.model, posted)
    for name, (_, ticked) in controls.switches.items():
        if (name in posted) != ticked:
            changes[name] = not ticked
    if "method" in changes:
        changes.setdefault("pool", False)
    return spec.replace(**changes)


def apply_setting(spec: Spec, posted: QueryDict) -> Spec:
    """A choice made beside a result, or a grid of them. An empty value goes back to the default."""
    group_name, _, field = str(posted.get("field")).partition(".")
    group = getattr(spec, group_name) if group_name in SETTING_GROUPS else None
    if group is None or field not in type(group).model_fields:
        raise Refusal("That is not a setting.", "settings")
    value: Any = posted.get("value") or type(group).model_fields[field].default
    if isinstance(entries := getattr(group, field), dict):
        # A box that is not ticked sends no value.
        changes = dict(zip(posted.getlist("item"), posted.getlist("value", [""]), strict=False))
        value = {item: entry for item, entry in (entries | changes).items() if entry != ""}
    try:
        return spec.replace(**{group_name: group.replace(**{field: value})})
    except ValidationError as error:
        raise Refusal(f"{error.errors()[0]['msg'].replace('Input', 'This')}.", "settings") from None

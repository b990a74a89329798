"""Changes to the model that a result can offer at one click."""

from collections.abc import Iterable

from logitcore.checks.dispersion import likelihoods_with_extra_variation
from logitcore.checks.finding import Fix
from logitcore.checks.separation import separation_fixes
from logitcore.checks.subject import Subject
from logitcore.document import Remedy
from logitcore.sections.context import Context


def remedies(context: Context, fixes: Iterable[Fix]) -> list[Remedy]:
    """Each changes only what differs, so that it keeps a click that overtakes it."""
    old, found = context.spec.model_dump(mode="json"), []
    for fix in fixes:
        new = fix.spec.model_dump(mode="json")
        changes = {field: value for field, value in new.items() if value != old[field]}
        found.append(Remedy(label=fix.label, changes=changes))
    return found


def for_separation(context: Context) -> list[Remedy]:
    subject = Subject(context.spec, context.fit)
    return remedies(context, subject.tried(separation_fixes(subject)))


def for_overdispersion(context: Context) -> list[Remedy]:
    return remedies(context, likelihoods_with_extra_variation(context.spec, context.fit))

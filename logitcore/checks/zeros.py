"""More rows with no successes at all than the model would give."""

from dataclasses import replace

import numpy as np
from scipy.special import betaln

from logitcore.checks.dispersion import extra_variation_fixes
from logitcore.checks.finding import (
    NO_SIMULATION,
    Finding,
    judge,
    not_applicable,
    simulated_p,
)
from logitcore.checks.pictures import null_picture
from logitcore.checks.subject import Subject
from logitcore.checks.working import Working
from logitcore.wording import counted, decimal

MATERIAL_SHARE = 0.04  # of the rows
CLEAR_EXCESS = 2.5  # standard deviations


def zeros(subject: Subject) -> Finding:
    fit = subject.fit
    if fit.design.one_trial_rows:
        return not_applicable(
            "Each row is one trial, so the model sets the number of zeros itself."
        )
    if not fit.can_simulate:
        return not_applicable(NO_SIMULATION)
    successes = fit.design.units.successes
    null, observed = subject.tables.zeros, int(np.count_nonzero(successes == 0))
    # The jitter gives a spread even to simulations that never hold a zero.
    p = simulated_p(observed, null + np.linspace(0, 1, len(null)))
    extra, expected = observed - null.mean(), decimal(null.mean(), 1)
    counts = f"{counted(observed, 'row')} had no success, where the model expects about {expected}"
    found = Finding(
        judge(p, extra / len(successes), MATERIAL_SHARE),
        f"{counts}.",
        brief="too many rows have no success at all",
        size=extra,
        extent=f"{observed:,} zeros, {expected} expected",
        p=p,
        picture=null_picture("Rows with no success", null, observed, f"{observed:,}", whole=True),
    )
    if not found.flagged:
        return found
    found = replace(found, fixes=extra_variation_fixes(subject))
    if not _beyond_overdispersion(subject.working):
        sentence = f"{counts}. That is no more than extra variation between rows would give."
        return replace(found, verdict="caution", sentence=sentence)
    return replace(
        found,
        sentence=f"{counts}. Perhaps some rows could never have had a success, as where the "
        "species is absent or a whole batch failed. Look for a column that marks them, or model "
        "first whether a row has any success, and then the share among those that do.",
        evidence=1,
    )


def _beyond_overdispersion(working: Working) -> bool:
    """Whether a beta-binomial as dispersed as the data would still give too few zeros."""
    trials, (success, failure) = working.trials, working.chances
    if (scale := working.scale_without(0, 0)[0]) == 1:
        return True
    likeness = (scale - 1) / max(trials.mean() - 1, 1e-9)
    shapes = 1 / np.clip(likeness, 1e-6, 0.99) - 1
    a, b = (shapes * np.maximum(chance, 1e-12) for chance in (success, failure))
    chances = np.exp(betaln(a, b + trials) - betaln(a, b))
    observed = np.count_nonzero(working.successes == 0)
    return observed - chances.sum() > CLEAR_EXCESS * np.sqrt(chances @ abs(1 - chances))

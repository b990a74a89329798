"""The binomial log-likelihood of each count, and its derivatives in the linear predictor."""

import numpy as np

from logitcore.arrays import Floats
from logitcore.fitting.links import LOGIT, Link

DIFFERENCE_STEP = 1e-5


def log_kernel(link: Link, eta: Floats, successes: Floats, trials: Floats) -> Floats:
    """Without the binomial coefficient."""
    if link is LOGIT:
        return successes * eta - trials * (np.maximum(eta, 0) + np.log1p(np.exp(-np.abs(eta))))
    success, failure = link.chances(eta)
    return successes * np.log(success) + (trials - successes) * np.log(failure)


def derivatives(
    link: Link, eta: Floats, successes: Floats, trials: Floats
) -> tuple[Floats, Floats]:
    """The slope, and the observed information, which is negative in places under the cauchit."""
    eta = link.bounded(eta)
    success, failure = link.tails(eta)
    if link is LOGIT:  # the inner loop of nearly everything, where most factors cancel
        expected = trials * success
        return successes - expected, expected * failure
    density, bend = link.density(eta), link.bend(eta)
    up, down = density / success, density / failure
    pull, push = successes * up, (trials - successes) * down
    return pull - push, pull * (up - bend) + push * (down + bend)


def safe_weights(link: Link, eta: Floats, trials: Floats, observed: Floats) -> Floats:
    """The observed information where that is never negative, and otherwise the expected."""
    if link.concave:
        return observed if link is LOGIT else np.maximum(observed, 0)
    return trials * link.information(eta)


def weight_slopes(link: Link, eta: Floats, successes: Floats, trials: Floats) -> Floats:
    """The derivative of `safe_weights`."""
    if link is LOGIT:
        success, failure = link.chances(eta)
        return trials * success * failure * (failure - success)
    above, below = (
        safe_weights(link, at, trials, derivatives(link, at, successes, trials)[1])
        for at in (eta + DIFFERENCE_STEP, eta - DIFFERENCE_STEP)
    )
    return (above - below) / (2 * DIFFERENCE_STEP)

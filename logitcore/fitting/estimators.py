"""Which estimator fits a Spec."""

from logitcore.errors import Refusal
from logitcore.fitting.binomial import fit_binomial
from logitcore.fitting.firth import fit_firth
from logitcore.fitting.fit import Fit
from logitcore.fitting.links import LINKS
from logitcore.fitting.marginal.betabinomial import fit_betabinomial
from logitcore.fitting.marginal.mixed import fit_mixed
from logitcore.fitting.quasi import fit_quasi
from logitcore.fitting.separation import survey_design
from logitcore.model.design import Design
from logitcore.model.spec import Spec

ESTIMATORS = {
    "binomial": fit_binomial,
    "quasi": fit_quasi,
    "firth": fit_firth,
    "betabinomial": fit_betabinomial,
}


def fit_design(design: Design, spec: Spec) -> Fit:
    if spec.link != "logit" and spec.case_control:
        raise Refusal(
            "A case-control or used/available study needs the logit link: only odds ratios are "
            "unaffected by how many of each were sampled. Choose logit.",
            "model",
        )
    recipe = design.recipe
    if spec.case_control and not (recipe.intercept or recipe.implies_constant(recipe.terms)):
        raise Refusal(
            "A case-control or used/available study needs the intercept, which absorbs how many "
            "of each were sampled. Put it back.",
            "model",
        )
    if spec.link != "logit" and spec.method == "firth":
        raise Refusal("Firth's method needs the logit link. Choose logit, or binomial.", "model")
    if design.groups and spec.method != "binomial":
        raise Refusal(
            "Groups work only with the binomial method, and already allow for extra variation "
            "between them. Choose binomial, or remove the groups.",
            "model",
        )
    survey = survey_design(design, LINKS[spec.link])
    if design.groups:
        return fit_mixed(survey, spec.quadrature)
    rescued = survey.separated.any() and (spec.method, spec.link) == ("binomial", "logit")
    return ESTIMATORS["firth" if rescued else spec.method](survey)

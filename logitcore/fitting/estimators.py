"""Which estimator fits a Spec."""

from logitcore.errors import Refusal
from logitcore.fitting.binomial import fit_binomial
from logitcore.fitting.firth import fit_firth
from logitcore.fitting.fit import Fit
from logitcore.fitting.links import LINKS
from logitcore.fitting.quasi import fit_quasi
from logitcore.fitting.separation import survey_design
from logitcore.model.design import Design
from logitcore.model.spec import Spec

ESTIMATORS = {"binomial": fit_binomial, "quasi": fit_quasi, "firth": fit_firth}


def fit_design(design: Design, spec: Spec) -> Fit:
    if spec.link != "logit" and spec.case_control:
        raise Refusal(
            "A case-control or used/available study needs the logit link: only odds ratios are "
            "unaffected by how many of each were sampled. Choose logit.",
            "model",
        )
    if spec.link != "logit" and spec.method == "firth":
        raise Refusal("Firth's method needs the logit link. Choose logit, or binomial.", "model")
    survey = survey_design(design, LINKS[spec.link])
    rescued = survey.separated.any() and (spec.method, spec.link) == ("binomial", "logit")
    return ESTIMATORS["firth" if rescued else spec.method](survey)

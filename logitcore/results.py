"""The list of sections, and the one way to compute them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from time import perf_counter
from typing import TYPE_CHECKING

from logitcore.document import Block, Document
from logitcore.model.editing import pruned
from logitcore.model.spec import Compare, Spec, View

if TYPE_CHECKING:
    from logitcore.sections.context import Context

TABS = {
    "summary": "Summary",
    "checkup": "Check-up",
    "effects": "Effects",
    "groups": "Groups",
    "contrasts": "Contrasts",
    "fit": "Fit",
    "diagnostics": "Diagnostics",
    "accuracy": "Accuracy",
    "compare": "Compare",
    "predict": "Predict",
}


@dataclass(frozen=True)
class Section:
    """`name` is that of its function in `module`. It is imported on use, so that a web process
    can list the sections without loading statsmodels."""

    name: str
    module: str
    tab: str
    tables: tuple[str, ...] = ()
    offers: tuple[str, ...] = ()
    views: tuple[str, ...] = ()  # the fields of the View on which its offers depend
    compares: tuple[str, ...] = ()  # and those of Compare

    def build(self, context: "Context") -> list[Block]:
        function: Callable[[Context], Iterable[Block]]
        function = getattr(import_module(f"logitcore.sections.{self.module}"), self.name)
        return list(function(context))


OVERVIEW = Section("overview", "overview", "")
READING = Section("reading", "summary", "summary")
SECTIONS = [
    Section("sentences", "sentences", "summary"),
    Section("curves", "curves", "summary"),
    Section("coefficients", "coefficients", "summary", ("coefficients",)),
    Section("term_tests", "term_tests", "summary", ("term_tests",)),
    Section("equation", "coefficients", "summary"),
    Section("summary", "summary", "summary", ("summary",)),
    Section("rows_left_out", "summary", "summary", ("rows_left_out",)),
    READING,
    Section("checkup", "checkup", "checkup", ("checkup",)),
    Section("forest", "forest", "effects"),
    Section(
        "effect_tables",
        "effect_tables",
        "effects",
        ("odds_ratios", "link_effects", "probability_effects"),
    ),
    Section("probabilities", "probabilities", "effects", ("probabilities",)),
    Section("marginal_means", "probabilities", "effects", ("marginal_means",)),
    Section("random_effects", "groups", "groups", ("random_effects", "random_correlations")),
    Section("explained", "groups", "groups", ("explained",)),
    Section("caterpillars", "groups", "groups", ("group_effects",)),
    Section(
        "bootstrap_test", "bootstrap_test", "groups", ("bootstrap_test",), ("test",), ("tested",)
    ),
    Section("combinations", "combinations", "contrasts", ("combinations",)),
    Section("contingency", "contingency", "contrasts", ("contingency",)),
    Section("covariance", "coefficients", "contrasts", ("covariance", "correlation")),
    Section("goodness", "goodness", "fit", ("fit_tests",), ("bootstrap",)),
    Section("expected_counts", "expected", "fit", ("expected_counts",)),
    Section("hosmer_lemeshow", "expected", "fit", ("hosmer_lemeshow",)),
    Section("without", "patterns", "diagnostics", ("without",)),
    Section("residual_plots", "residual_plots", "diagnostics"),
    Section("half_normal", "residual_plots", "diagnostics", offers=("envelope",)),
    Section("residuals_by_predictor", "residual_plots", "diagnostics"),
    Section("patterns", "patterns", "diagnostics", ("patterns",)),
    Section(
        "discrimination",
        "accuracy",
        "accuracy",
        ("discrimination", "classification", "classification_rates"),
    ),
    Section("comparison", "comparison", "compare", ("comparison", "nested_tests")),
    Section(
        "cross_validation",
        "crossvalidation",
        "compare",
        ("cross_validation",),
        ("cross_validate",),
        compares=("rivals", "folds", "by"),
    ),
    Section(
        "subsets",
        "subsets",
        "compare",
        ("subsets", "averaged", "averaged_predictions", "term_weights"),
        ("all_subsets",),
        compares=("criterion", "size", "always"),
    ),
    Section("calculator", "calculator", "predict", ("calculator",)),
    Section("doses", "doses", "predict", ("effective_doses",)),
    Section("predictions", "predicting", "predict", ("predictions",)),
]
OFFERS = {offer: section for section in SECTIONS for offer in section.offers}


def spec_for(part: str, spec: Spec) -> Spec:
    """Without what a tab or an offer does not depend on, so that it is not computed again."""
    spec = pruned(spec)
    if section := OFFERS.get(part):
        return spec.replace(
            view=spec.view.model_dump(include={"labels", *section.views}),
            compare=spec.compare.model_dump(include=set(section.compares)),
            before=spec.before
            if section.tab == "checkup" or "rivals" in section.compares
            else None,
        )
    if part != "predict":
        spec = spec.replace(view=spec.view.model_dump(exclude={"at", "level"}))
    return spec if part == "compare" else spec.replace(compare=Compare())


def spec_for_fit(spec: Spec) -> Spec:
    """Without what changes only how a fit is examined and shown."""
    afterwards = {"intervals", "confidence", "bootstrap", "checkup", "compare", "before", "view"}
    return Spec(**spec.model_dump(exclude=afterwards), view=View(labels=spec.view.labels))


def compute(context: "Context", sections: Iterable[Section]) -> Document:
    """The overview, then the given sections."""
    document = Document()
    started = perf_counter()
    context.fit  # noqa: B018 (made here so that its time is its own)
    document.seconds["fit"] = perf_counter() - started
    for section in (OVERVIEW, *sections):
        started = perf_counter()
        document.sections[section.name] = section.build(context)
        for name in section.tables or (section.name,):
            document.seconds[name] = perf_counter() - started
    return document

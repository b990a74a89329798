"""Published tables that open as finished analyses. `export.R` says where each comes from."""

from collections.abc import Collection
from dataclasses import dataclass
from importlib.resources import files

from logitcore.model.formula import read_formula
from logitcore.model.spec import Spec


@dataclass(frozen=True)
class Example:
    file: str
    title: str
    question: str
    formula: str
    study: str
    credit: str

    def read(self) -> bytes:
        return files(__name__).joinpath(self.file).read_bytes()

    def spec(self, columns: Collection[str]) -> Spec:
        return read_formula(self.formula, columns)


EXAMPLES = {
    "lobsters": Example(
        file="lobsters.csv",
        title="Lobster survival",
        question="Do larger juvenile lobsters escape predators more often?",
        formula="cbind(survived, total - survived) ~ carapace_mm",
        study="Wilkinson et al. 2015",
        credit="Survival of juvenile lobsters by carapace length, from Wilkinson, Grabowski, "
        "Sherwood & Yund (2015).",
    ),
    "lizards": Example(
        file="lizards.csv",
        title="Lizard perches",
        question="Which of two Anolis species sits on a perch, given its height, width and light?",
        formula="cbind(grahami, opalinus) ~ height + diameter + light + time",
        study="Schoener 1970",
        credit="Perches of Anolis grahami and A. opalinus, from Schoener (1970), Ecology 51, "
        "408–418, by way of the R package brglm2.",
    ),
    "cattle": Example(
        file="cbpp.csv",
        title="Pleuropneumonia in cattle",
        question="Did new cases fall over four periods? See how the fit test catches herd effects.",
        formula="cbind(incidence, size - incidence) ~ factor(period)",
        study="Lesnoff et al. 2004",
        credit="Contagious bovine pleuropneumonia in Ethiopian herds, from Lesnoff et al. (2004), "
        "Preventive Veterinary Medicine 64, 27–40, by way of the R package lme4.",
    ),
}

"""The works that a draft can cite."""

from dataclasses import dataclass

from logitcore.document import Sentence


@dataclass(frozen=True, order=True)
class Reference:
    authors: str
    year: int
    cited_as: str
    title: str  # empty for a book, whose title is its source
    source: str
    place: str

    @property
    def entry(self) -> Sentence:
        before = f"{self.authors} ({self.year}) " + f"{self.title}. " * bool(self.title)
        return Sentence(before=before, stressed=self.source, after=f", {self.place}.")


GLM = Reference(
    "McCullagh, P. & Nelder, J.A.",
    1989,
    "McCullagh & Nelder",
    "",
    "Generalized Linear Models",
    "2nd edn. Chapman & Hall, London",
)
QUASI = Reference(
    "Wedderburn, R.W.M.",
    1974,
    "Wedderburn",
    "Quasi-likelihood functions, generalized linear models, and the Gauss–Newton method",
    "Biometrika",
    "61, 439–447",
)
FIRTH = Reference(
    "Firth, D.",
    1993,
    "Firth",
    "Bias reduction of maximum likelihood estimates",
    "Biometrika",
    "80, 27–38",
)
SEPARATION = Reference(
    "Heinze, G. & Schemper, M.",
    2002,
    "Heinze & Schemper",
    "A solution to the problem of separation in logistic regression",
    "Statistics in Medicine",
    "21, 2409–2419",
)
MIXED = Reference(
    "Bolker, B.M., Brooks, M.E., Clark, C.J., Geange, S.W., Poulsen, J.R., Stevens, M.H.H. & "
    "White, J.-S.S.",
    2009,
    "Bolker et al.",
    "Generalized linear mixed models: a practical guide for ecology and evolution",
    "Trends in Ecology & Evolution",
    "24, 127–135",
)
OVERDISPERSION = Reference(
    "Harrison, X.A.",
    2015,
    "Harrison",
    "A comparison of observation-level random effect and Beta-Binomial models for modelling "
    "overdispersion in Binomial data in ecology & evolution",
    "PeerJ",
    "3, e1114",
)
R_SQUARED = Reference(
    "Nakagawa, S. & Schielzeth, H.",
    2013,
    "Nakagawa & Schielzeth",
    "A general and simple method for obtaining R² from generalized linear mixed-effects models",
    "Methods in Ecology and Evolution",
    "4, 133–142",
)
RESIDUALS = Reference(
    "Dunn, P.K. & Smyth, G.K.",
    1996,
    "Dunn & Smyth",
    "Randomized quantile residuals",
    "Journal of Computational and Graphical Statistics",
    "5, 236–244",
)
SELECTION = Reference(
    "Burnham, K.P. & Anderson, D.R.",
    2002,
    "Burnham & Anderson",
    "",
    "Model Selection and Multimodel Inference: A Practical Information-Theoretic Approach",
    "2nd edn. Springer, New York",
)
STATSMODELS = Reference(
    "Seabold, S. & Perktold, J.",
    2010,
    "Seabold & Perktold",
    "Statsmodels: econometric and statistical modeling with Python",
    "Proceedings of the 9th Python in Science Conference",
    "92–96",
)
SCIPY = Reference(
    "Virtanen, P., Gommers, R., Oliphant, T.E. et al.",
    2020,
    "Virtanen et al.",
    "SciPy 1.0: fundamental algorithms for scientific computing in Python",
    "Nature Methods",
    "17, 261–272",
)

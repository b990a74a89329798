# Writes fits.json: R's answers, as rows that our tables must contain. Needs jsonlite, MASS
# and logistf. Run from this folder.
library(splines)
source("helpers.R")
plots <- read_table("plots.csv"); trays <- read_table("trays.csv"); nests <- read_table("nests.csv")

# The whole of a model: coefficients with errors, tests and profile limits, and the deviances.
whole <- function(name, file, formula, ..., data = read_table(file), r_formula = formula) {
  model <- tight_glm(r_formula, data)
  case(name, file, formula, ..., coefficients = coefficient_rows(model), summary = summary_row(model))
}
COUNTS <- "cbind(sprouted, sown - sprouted) ~ light + soaked + warmth"
counted <- tight_glm(COUNTS, trays)
crossed <- tight_glm("found ~ habitat * grazed + log(area)", plots)
patterns <- aggregate(cbind(found, lost = 1 - found) ~ habitat + grazed, plots, sum)
penalised <- logistf::logistf(survived ~ site + cover, nests,
  control = logistf::logistf.control(maxit = 1000, xconv = 1e-11, gconv = 1e-11),
  plcontrol = logistf::logistpl.control(maxit = 5000, lconv = 1e-10, xconv = 1e-10))

save_cases("fits.json",
  whole("one row a plot", "plots.csv", "found ~ habitat + grazed + soil.ph + log(area)"),
  whole("a named event", "plots.csv", "fate ~ soil.ph + `canopy %`", options = c("--event", "alive"),
        r_formula = "found ~ soil.ph + `canopy %`"),
  whole("interactions", "plots.csv", "found ~ habitat * grazed + sqrt(area) * grazed + factor(block)"),
  whole("no intercept", "plots.csv", "found ~ 0 + habitat + soil.ph"),
  whole("nested slopes", "plots.csv", "found ~ habitat / soil.ph"),
  whole("a comparison as the outcome", "plots.csv", "I(area > 8) ~ grazed + I(year >= 2016)"),
  whole("coordinates in metres", "plots.csv", "found ~ northing + year"),
  whole("another reference level", "plots.csv", "found ~ habitat * grazed", options = c("--reference", "habitat=wood"),
        data = transform(plots, habitat = relevel(habitat, "wood"))),
  whole("no predictors", "trays.csv", "cbind(sprouted, failed) ~ 1"),
  whole("successes out of trials", "trays.csv", COUNTS),
  whole("successes and failures", "trays.csv", "cbind(sprouted, failed) ~ (light + soaked + warmth)^2"),
  whole("a count with its trials", "trays.csv", "sprouted ~ light + soaked + warmth", options = c("--trials", "sown"), r_formula = COUNTS),
  whole("a proportion with its trials", "trays.csv", "share ~ light + soaked + warmth", options = c("--trials", "sown"), r_formula = COUNTS),
  whole("a redundant column", "trays.csv", "cbind(sprouted, failed) ~ warmth + I(2 * warmth + 1) + light"),
  case("probabilities and odds ratios", "trays.csv", COUNTS, options = c("--hold", "warmth=18", "--per", "warmth=4"),
    probabilities = over(expand.grid(light = levels(trays$light), soaked = levels(trays$soaked)), function(at)
      c(list(at = as.list(at)), limits_row(counted, row_at(counted, cbind(at, warmth = 18)), plogis))),
    odds_ratios = list(
      c(variable = "warmth", limits_row(counted, c(0, 0, 0, 0, 4), exp)),
      c(variable = "light", level = "shade", versus = "full", limits_row(counted, c(0, -1, 1, 0, 0), exp)))),
  case("odds ratios under an interaction", "plots.csv", "found ~ habitat * grazed + log(area)",
    odds_ratios = c(
      lapply(levels(plots$habitat), function(habitat) c(list(variable = "grazed", at = list(habitat = habitat)),
        limits_row(crossed, change(crossed, data.frame(habitat, grazed = c("no", "yes"), area = 1)), exp))),
      list(c(variable = "log(area)", limits_row(crossed, as.numeric(names(coef(crossed)) == "log(area)"), exp))))),
  case("tests of fit on grouped rows", "trays.csv", COUNTS, options = c("--bootstrap", "19999"),
    fit_tests = fit_test_rows(counted, replicates = 40000)),
  case("tests of fit on pooled rows", "plots.csv", "found ~ habitat + grazed", options = c("--bootstrap", "19999"),
    fit_tests = fit_test_rows(tight_glm("cbind(found, lost) ~ habitat + grazed", patterns), replicates = 40000)),
  case("separation", "nests.csv", "survived ~ site + cover", coefficients = firth_rows(penalised, nests))
)

# Model matrices, to hold the formula algebra and the coding of categories to R's.
FORMULAS <- c(
  "habitat * grazed * area", "habitat:grazed", "0 + habitat:grazed", "area:habitat", "grazed + habitat:grazed",
  "habitat / grazed / area", "(habitat + grazed) / area", "area %in% habitat + habitat", "(habitat + grazed + area)^2",
  "(habitat + grazed + area)^3 - habitat:grazed", "habitat * grazed - habitat", "-1 + area + grazed * habitat",
  "habitat + grazed - 1", "0 + area:grazed + habitat", "0 + area + 1", "area - 0", "grazed:habitat + habitat + grazed",
  "(habitat + area) * (grazed + year)", "area:year + area:habitat", "factor(block) * log(area)", "habitat + habitat",
  "I(area^2) + I(area/2 + year) + I(-area^3) + I((area - 1)*year)", "I(2^-area) + I(area*1e5) + I(year/0.001)",
  "log10(area + 1) + log2(year) + exp(-area) + abs(area - 5) + log1p(area)", "`canopy %`:grazed + sqrt(`canopy %`)",
  "poly(area, 3) * grazed", "poly(area, degree = 2, raw = TRUE) + poly(year, 1)", "ns(area, 4) + ns(soil.ph, df = 1)",
  "scale(soil.ph):habitat + ns(log(area), 2)", "scale(area) + habitat + offset(log(area))",
  "I(area > 5) * grazed", "area + (year - area) + northing - (northing + block)"
)
jsonlite::write_json(lapply(FORMULAS, function(right) {
  matrix <- model.matrix(as.formula(paste("found ~", right)), plots)
  list(formula = paste("found ~", right), names = I(gsub("`", "", colnames(matrix))),
       checksums = I(unname(colSums(matrix * sin(seq_len(nrow(matrix)))))))
}), "matrices.json", auto_unbox = TRUE, digits = NA, pretty = TRUE)

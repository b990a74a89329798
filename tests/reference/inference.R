# Writes inference.json. Needs jsonlite, MASS, car, emmeans, logistf, performance, pROC and rms.
# Run from this folder.
suppressMessages({library(splines); library(emmeans)})
source("helpers.R")
plots <- read_table("plots.csv"); trays <- read_table("trays.csv"); nests <- read_table("nests.csv")
COUNTS <- "cbind(sprouted, failed) ~ light + soaked + warmth"
CROSSED <- "cbind(sprouted, failed) ~ light * soaked + warmth"
PRESENCE <- "found ~ habitat + grazed + soil.ph + log(area)"
counted <- tight_glm(COUNTS, trays); crossed <- tight_glm(CROSSED, trays); present <- tight_glm(PRESENCE, plots)

term_rows <- function(model, test = "LR") {
  table <- car::Anova(model, test.statistic = test)
  null <- glm(model.response(model$model) ~ 1, family(model), offset = model$offset, control = glm.control(1e-14))
  null$formula <- null$terms <- terms(update(formula(model), . ~ 1))
  all <- anova(null, model, test = if (test == "F") "F" else "Chisq")
  c(lapply(setdiff(rownames(table), "Residuals"), function(term) list(term = term, df = table[term, "Df"],
      statistic = table[term, if (test == "F") 3 else 1], p = table[term, ncol(table)])),
    list(list(term = "(All terms)", df = all$Df[2], statistic = all[2, if (test == "F") "F" else "Deviance"], p = all[2, ncol(all)])))
}

# `rows` names each unit by its first spreadsheet row, or as our table lists a pattern's rows.
pattern_rows <- function(model, rows, which) {
  h <- hatvalues(model); dispersion <- summary(model)$dispersion
  pearson <- residuals(model, "pearson"); standard <- rstandard(model, type = "pearson")
  lapply(which, function(i) list(rows = rows[i], trials = model$prior.weights[[i]], observed = model$y[[i]],
    fitted = fitted(model)[[i]], pearson = pearson[[i]], deviance = residuals(model)[[i]], leverage = h[[i]],
    standardised_pearson = standard[[i]], standardised_deviance = rstandard(model)[[i]],
    delta_beta = cooks.distance(model)[[i]] * model$rank, delta_chi_square = standard[[i]]^2,
    delta_deviance = (residuals(model)[[i]]^2 + h[[i]] * pearson[[i]]^2 / (1 - h[[i]])) / dispersion))
}
TRAY_ROWS <- as.character(seq_len(nrow(trays)) + 1)

wald_rows <- function(model, level = 0.95) {
  table <- coef(summary(model))
  reach <- qt((1 + level) / 2, if (model$family$family == "binomial") Inf else model$df.residual) * table[, 2]
  lapply(rownames(table), function(term) list(term = term, estimate = table[term, 1], se = table[term, 2],
    statistic = table[term, 3], p = table[term, 4], low = table[term, 1] - reach[[term]], high = table[term, 1] + reach[[term]]))
}

linked <- function(link) {
  model <- tight_glm(COUNTS, trays, binomial(link))
  case(paste("the", link, "link"), "trays.csv", COUNTS, options = c("--link", link, "--hold", "warmth=18"),
    coefficients = coefficient_rows(model), summary = summary_row(model), term_tests = term_rows(model),
    patterns = pattern_rows(model, TRAY_ROWS, c(1, 17, 30)),
    probabilities = list(c(list(at = list(light = "full", soaked = "no")), limits_row(model, c(1, 1, 0, 0, 18), model$family$linkinv))))
}

pairs_case <- function(adjustment) {
  table <- summary(pairs(emmeans(crossed, ~ light | soaked), reverse = TRUE), type = "response", infer = TRUE, adjust = adjustment)
  case(paste("pairs adjusted by", adjustment), "trays.csv", CROSSED, options = c("--intervals", "wald", "--adjustment", adjustment),
    odds_ratios = over(as.data.frame(table), function(row) {
      levels <- strsplit(as.character(row$contrast), " / ")[[1]]
      list(variable = "light", level = levels[1], versus = levels[2], at = list(soaked = as.character(row$soaked)),
        estimate = row$odds.ratio, change = row$odds.ratio - 1, low = row$asymp.LCL, high = row$asymp.UCL, p = row$p.value)
    }))
}

hosmer_lemeshow <- function(y, p) {
  bin <- droplevels(cut(p, unique(quantile(p, 0:10 / 10)), include.lowest = TRUE))
  seen <- rowsum(cbind(y, 1 - y), bin); due <- rowsum(cbind(p, 1 - p), bin); statistic <- sum((seen - due)^2 / due)
  list(test = "hosmer_lemeshow", statistic = statistic, df = nlevels(bin) - 2, p = pchisq(statistic, nlevels(bin) - 2, lower.tail = FALSE))
}
accuracy <- function(name, file, formula, trials_formula, data) {
  model <- tight_glm(trials_formula, data); y <- model$y; p <- round(fitted(model), 12)
  roc <- pROC::roc(y, p, direction = "<", quiet = TRUE); limits <- pROC::ci.auc(roc, conf.level = 0.9)
  at <- pROC::coords(roc, 0.4, ret = c("sensitivity", "specificity", "accuracy", "ppv", "npv", "tp", "fn"))
  squares <- residuals(rms::lrm(as.formula(trials_formula), data, x = TRUE, y = TRUE, eps = 1e-12), "gof")
  case(name, file, formula, options = c("--confidence", "0.9", "--threshold", "0.4"),
    discrimination = list(list(auc = limits[2], low = limits[1], high = limits[3], brier = mean((y - p)^2),
      tjur = performance::r2_tjur(model)[[1]], nagelkerke = performance::r2_nagelkerke(model)[[1]],
      mcfadden = 1 - deviance(model) / model$null.deviance)),
    classification = list(list(observed = "Success", success = at$tp, failure = at$fn)),
    classification_rates = list(list(sensitivity = at$sensitivity, specificity = at$specificity, accuracy = at$accuracy,
      positive_value = at$ppv, negative_value = at$npv)),
    fit_tests = list(list(test = "le_cessie", statistic = squares[["Z"]], p = squares[["P"]]), hosmer_lemeshow(y, p)))
}
seeds <- trays[rep(seq_len(nrow(trays)), trays$sown), ]
seeds$up <- as.numeric(sequence(trays$sown) <= seeds$sprouted)

quasi <- tight_glm(CROSSED, trays, quasibinomial())
pools <- aggregate(cbind(found, lost = 1 - found) ~ habitat + grazed + block, plots, sum)
pooled_quasi <- tight_glm("cbind(found, lost) ~ habitat + grazed + block", pools, quasibinomial())
SHAPES <- "found ~ poly(year, 2) + ns(soil.ph, 3) + scale(northing) + offset(log(area))"
shaped <- tight_glm(SHAPES, plots); shaped_cloglog <- tight_glm("found ~ grazed + offset(log(area / 20))", plots, binomial("cloglog"))
means <- summary(emmeans(crossed, ~ light, at = list(warmth = 18)), type = "response")
risks <- regrid(emmeans(counted, ~ soaked, at = list(warmth = 18, light = "dark")))
difference <- confint(pairs(risks, reverse = TRUE))
crude <- tight_glm("cbind(sprouted, failed) ~ light", trays)
exact <- list(control = logistf::logistf.control(maxit = 1000, xconv = 1e-11, gconv = 1e-11))
penalised <- logistf::logistf(survived ~ site + cover, nests, control = exact$control)
chosen <- logistf::logistf(found ~ grazed + area, plots, alpha = 0.1, control = exact$control,
  plcontrol = logistf::logistpl.control(maxit = 5000, lconv = 1e-10, xconv = 1e-10))
penalised_test <- function(term, columns) {
  test <- logistf::logistftest(penalised, test = columns, control = exact$control)
  list(term = term, df = test$df, statistic = 2 * abs(diff(test$loglik))[[1]], p = test$prob[[1]])
}
separated <- suppressWarnings(tight_glm("survived ~ site + cover", nests, binomial("probit")))
overlap <- tight_glm("survived ~ site + cover", droplevels(subset(nests, site != "ground")), binomial("probit"))

save_cases("inference.json",
  linked("probit"), linked("cloglog"), linked("cauchit"),
  case("quasi-binomial", "trays.csv", CROSSED, options = c("--method", "quasi"), coefficients = wald_rows(quasi),
    term_tests = term_rows(quasi, "F"), patterns = pattern_rows(quasi, TRAY_ROWS, c(2, 9)),
    summary = list(list(dispersion = summary(quasi)$dispersion, deviance_ratio = deviance(quasi) / quasi$df.residual, aic = NA))),
  case("quasi-binomial, profiled", "trays.csv", CROSSED, options = c("--method", "quasi", "--intervals", "profile"),
    coefficients = coefficient_rows(quasi, rise = summary(quasi)$dispersion * qf(0.95, 1, quasi$df.residual))),
  case("quasi-binomial on pooled rows", "plots.csv", "found ~ habitat + grazed + block", options = c("--method", "quasi", "--pool"),
    coefficients = wald_rows(pooled_quasi), term_tests = term_rows(pooled_quasi, "F"),
    summary = list(list(rows = nrow(pools), deviance = deviance(pooled_quasi), null_deviance = pooled_quasi$null.deviance))),
  case("curves and an offset", "plots.csv", SHAPES, coefficients = coefficient_rows(shaped), summary = summary_row(shaped),
    term_tests = term_rows(shaped)),
  case("an offset under cloglog", "plots.csv", "found ~ grazed + offset(log(area / 20))", options = c("--link", "cloglog", "--hold", "area=10"),
    coefficients = coefficient_rows(shaped_cloglog),
    probabilities = list(c(list(at = list(grazed = "yes")), limits_row(shaped_cloglog, c(1, 1), \(eta) 1 - exp(-exp(eta + log(0.5))))))),
  case("another confidence level", "trays.csv", COUNTS, options = c("--confidence", "0.8"),
    coefficients = coefficient_rows(counted, rise = qchisq(0.8, 1))),
  case("Wald intervals", "trays.csv", COUNTS, options = c("--intervals", "wald", "--confidence", "0.99"), coefficients = wald_rows(counted, 0.99)),
  case("tests of terms", "trays.csv", CROSSED, term_tests = term_rows(crossed), patterns = pattern_rows(crossed, TRAY_ROWS, 1:4)),
  pairs_case("none"), pairs_case("tukey"), pairs_case("holm"), pairs_case("bonferroni"),
  case("marginal means", "trays.csv", CROSSED, options = c("--intervals", "wald", "--hold", "warmth=18"),
    marginal_means = over(as.data.frame(means), function(row)
      list(variable = "light", level = as.character(row$light), estimate = row$prob, low = row$asymp.LCL, high = row$asymp.UCL))),
  case("three scales, combinations and covariance", "trays.csv", COUNTS, options = c("--hold", "warmth=18", "--combination", "0,0.5,0.5,-1,2"),
    link_effects = list(c(variable = "soaked", limits_row(counted, c(0, 0, 0, 1, 0)), se = sqrt(vcov(counted)[4, 4]))),
    probability_effects = list(list(variable = "soaked", start = summary(risks)$prob[1], end = summary(risks)$prob[2],
      estimate = difference$estimate, low = difference$asymp.LCL, high = difference$asymp.UCL)),
    combinations = list(c(name = "A", limits_row(counted, c(0, 0.5, 0.5, -1, 2)))),
    covariance = list(list(term = "warmth", with = as.list(vcov(counted)["warmth", ]))),
    correlation = list(list(term = "lightfull", with = as.list(cov2cor(vcov(counted))["lightfull", ]))),
    contingency = list(list(level = "shade", successes = sum(trays$sprouted[trays$light == "shade"]), odds = exp(sum(coef(crude)[c(1, 3)])),
      estimate = exp(coef(crude)[[3]]), low = exp(confint.default(crude)[3, 1]), high = exp(confint.default(crude)[3, 2])))),
  case("without one row", "trays.csv", COUNTS, options = c("--without", "8"),
    without = lapply(wald_rows(tight_glm(COUNTS, trays[-7, ])), `[`, c("term", "estimate", "se", "p"))),
  accuracy("accuracy on single trials", "plots.csv", PRESENCE, PRESENCE, plots),
  accuracy("accuracy on grouped trials, with ties", "trays.csv", COUNTS, "up ~ light + soaked + warmth", seeds),
  case("Firth by choice", "plots.csv", "found ~ grazed + area", options = c("--method", "firth", "--confidence", "0.9"),
    coefficients = firth_rows(chosen, plots)),
  case("penalised tests of terms", "nests.csv", "survived ~ site + cover",
    term_tests = list(penalised_test("site", 2:3), penalised_test("cover", 4), penalised_test("(All terms)", 2:4))),
  case("separation where Firth does not apply", "nests.csv", "survived ~ site + cover", options = c("--link", "probit"),
    coefficients = append(coefficient_rows(overlap), list(list(term = "siteground", estimate = NA, se = NA, low = NA, p = NA)), 1),
    summary = summary_row(separated), term_tests = suppressWarnings(term_rows(separated)))
)

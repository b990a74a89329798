# Writes mixed.json. Needs jsonlite, MASS, lme4 and glmmTMB. Run from this folder.
# The bootstraps take about five minutes.
suppressWarnings(suppressMessages({library(lme4); library(glmmTMB)}))
source("helpers.R")
seedlings <- read_table("seedlings.csv"); trays <- read_table("trays.csv")
seedlings$.row <- seq_len(nrow(seedlings))
CAREFUL <- glmerControl(optimizer = "bobyqa", tolPwrss = 1e-13, optCtrl = list(rhoend = 1e-10, maxfun = 1e5))
COUNTS <- "cbind(alive, planted - alive) ~ light + fenced +"
mixed_case <- function(...) {
  c(case(...), tolerance = list(list(default = list(rel = 1e-3, abs = 2e-4), p = list(rel = 0.02, abs = 0),
    log_likelihood = list(abs = 1e-4), aic = list(abs = 2e-4), p_bootstrap = list(abs = 0.04))))
}
tmb <- function(formula, family = binomial(), data = seedlings) glmmTMB(as.formula(formula), data, family)
lme <- function(formula, family = binomial(), points = 1) glmer(as.formula(formula), seedlings, family, CAREFUL, nAGQ = points)

fixed_rows <- function(table) lapply(rownames(table), function(term) list(term = term, estimate = table[term, 1], se = table[term, 2], p = table[term, 4]))
sd_rows <- function(variances) do.call(c, lapply(seq_along(variances), function(i) lapply(rownames(variances[[i]]), function(term)
  list(group = sub("[.]1$", "", names(variances)[i]), term = term, sd = sqrt(variances[[i]][term, term])))))
likelihood_row <- function(model) list(list(log_likelihood = as.numeric(logLik(model)), aic = AIC(model), df_residual = df.residual(model)))

laplace <- function(name, random, link = "logit", formula = paste(COUNTS, random)) {
  model <- tmb(formula, binomial(link))
  mixed_case(name, "seedlings.csv", formula, options = c("--quadrature", "1", "--link", link),
    coefficients = fixed_rows(coef(summary(model))$cond), random_effects = sd_rows(VarCorr(model)$cond), summary = likelihood_row(model))
}
quadrature <- function(name, formula, link = "logit") {
  model <- lme(formula, binomial(link), 25)
  mixed_case(name, "seedlings.csv", formula, options = c("--link", link),
    coefficients = fixed_rows(coef(summary(model))), random_effects = sd_rows(VarCorr(model)))
}

SLOPES <- paste(COUNTS, "(light | site)"); sloped <- lme(SLOPES)
# profile() leaves a model changed inside, so it gets one of its own.
limits <- suppressMessages(confint(profile(lme(SLOPES), which = c(1, 2, 5), signames = FALSE, delta = 0.1)))
effects <- as.data.frame(ranef(sloped))
nested <- lme(paste(COUNTS, "(1 | site / plot)")); variances <- unlist(VarCorr(nested))
trials <- model.matrix(nested)[rep(seq_len(nrow(seedlings)), seedlings$planted), ]
explained <- var(drop(trials %*% fixef(nested))); total <- explained + sum(variances) + pi^2 / 3
# From the definition: lme4 warns that its hatvalues() may not make sense for a GLMM.
weighted <- cbind(getME(sloped, "X"), t(as.matrix(getME(sloped, "A")))) * sqrt(seedlings$planted * fitted(sloped) * (1 - fitted(sloped)))
leverages <- diag(weighted %*% solve(crossprod(weighted) + diag(rep(0:1, c(3, 28))), t(weighted)))
tests <- drop1(tmb(SLOPES), test = "Chisq")
BETA <- "cbind(alive, planted - alive) ~ light + fenced"; beta <- tmb(BETA, betabinomial())
SINGLE <- paste(COUNTS, "(1 | site)"); single <- lme(SINGLE)
mean_chance <- integrate(\(u) plogis(sum(fixef(single) * c(1, 2, 1)) + getME(single, "theta") * u) * dnorm(u), -Inf, Inf)$value

# Both bootstraps, as plain loops over lme4's own simulate().
SMALL <- "cbind(sprouted, failed) ~ light + soaked + (1 | warmth)"
small <- glmer(as.formula(SMALL), trays, binomial); smaller <- update(small, . ~ . - soaked)
statistics <- function(model) c(deviance = sum(residuals(model)^2), pearson = sum(residuals(model, "pearson")^2))
again <- function(model, y) {
  trays[c("sprouted", "failed")] <- y
  glmer(formula(model), trays, binomial, glmerControl("bobyqa", calc.derivs = FALSE))
}
set.seed(4)
quietly <- function(work) suppressWarnings(suppressMessages(work))
null <- quietly(sapply(simulate(small, 2000), \(y) statistics(again(small, y))))
ratio <- function(larger, smaller) 2 * as.numeric(logLik(larger) - logLik(smaller))
ratios <- quietly(sapply(simulate(smaller, 2000), \(y) ratio(again(small, y), again(smaller, y))))

save_cases("mixed.json",
  laplace("a random intercept", "(1 | site)"), laplace("nested groups", "(1 | site / plot)"),
  laplace("crossed groups", "(1 | site) + (1 | observer)"), laplace("a correlated slope", "(light | site)"),
  laplace("an uncorrelated slope", "(light || site)"), laplace("a slope on a category", "(fenced | site) + (1 | observer)"),
  laplace("an observation-level effect", "(1 | site) + (1 | .row)"),
  laplace("slopes, nesting and crossing under probit", "(light | site) + (1 | site:plot) + (1 | observer)", "probit"),
  laplace("cloglog with an offset", "offset(log(planted) / 5) + (1 | site / plot)", "cloglog"),
  laplace("single trials", formula = "first_alive ~ light + (1 | site / plot)"),
  quadrature("quadrature on single trials", "first_alive ~ light + fenced + (1 | site:plot)"),
  quadrature("quadrature under probit", SINGLE, "probit"), quadrature("quadrature under cauchit", SINGLE, "cauchit"),
  mixed_case("profiles, group effects and tests", "seedlings.csv", SLOPES, options = c("--intervals", "profile"),
    random_effects = list(list(term = "(Intercept)", low = limits[1, 1], high = limits[1, 2]), list(term = "light", low = limits[2, 1], high = limits[2, 2])),
    coefficients = list(list(term = "(Intercept)"), list(term = "light", low = limits[3, 1], high = limits[3, 2]), list(term = "fencedyes")),
    random_correlations = list(list(term = "(Intercept)", correlation = attr(VarCorr(sloped)$site, "correlation")[1, 2])),
    group_effects = over(effects[c(1, 9, 20), ], \(row) list(level = as.character(row$grp), term = as.character(row$term), estimate = row$condval, sd = row$condsd)),
    term_tests = lapply(c("light", "fenced"), \(term) list(term = term, df = 1, statistic = tests[term, "LRT"])),
    patterns = lapply(c(1, 60), \(i) list(rows = as.character(i + 1), fitted = fitted(sloped)[[i]], pearson = residuals(sloped, "pearson")[[i]],
      leverage = leverages[[i]])),
    summary = list(list(deviance = deviance(sloped)))),
  mixed_case("shares of the variation", "seedlings.csv", paste(COUNTS, "(1 | site / plot)"),
    explained = list(list(icc = sum(variances) / (total - explained), marginal = explained / total, conditional = 1 - pi^2 / 3 / total))),
  mixed_case("averaged over groups", "seedlings.csv", SINGLE, options = c("--quadrature", "1", "--averaged", "--hold", "light=2"),
    probabilities = list(list(at = list(fenced = "yes"), estimate = mean_chance))),
  mixed_case("beta-binomial", "seedlings.csv", BETA, options = c("--method", "betabinomial"),
    coefficients = fixed_rows(coef(summary(beta))$cond), summary = list(c(likelihood_row(beta)[[1]], dispersion = sigma(beta))),
    term_tests = list(list(term = "fenced", statistic = drop1(beta, test = "Chisq")["fenced", "LRT"]))),
  mixed_case("bootstraps with groups", "trays.csv", SMALL, options = c("--quadrature", "1", "--bootstrap", "4999", "--test", "soaked"),
    fit_tests = lapply(c("deviance", "pearson"), \(test) list(test = test, statistic = statistics(small)[[test]], p_bootstrap = mean(null[test, ] >= statistics(small)[[test]]))),
    bootstrap_test = list(list(statistic = ratio(small, smaller), p_bootstrap = mean(ratios >= ratio(small, smaller)))))
)

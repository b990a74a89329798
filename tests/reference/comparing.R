# Writes comparing.json. Needs jsonlite, MASS, MuMIn, lme4, glmmTMB, logistf and pROC. Run from this folder.
suppressWarnings(suppressMessages({library(MuMIn); library(lme4); library(glmmTMB); library(logistf)}))
source("helpers.R")
options(na.action = "na.fail")
plots <- read_table("plots.csv"); trays <- read_table("trays.csv")
seedlings <- read_table("seedlings.csv"); nests <- read_table("nests.csv")
complete <- na.omit(plots)
SEEDS <- "cbind(sprouted, sown - sprouted) ~"; ALIVE <- "cbind(alive, planted - alive) ~"
Z <- qnorm(0.975)
loosely <- function(case, rel = 2e-3) c(case, tolerance = list(list(default = list(rel = rel, abs = 2e-4), p = list(rel = 0.02, abs = 0))))
several <- function(name, file, formulas, ..., options = character())
  case(name, file, formulas[1], ..., options = c(rbind("--formula", formulas[-1]), options))
tmb <- function(formula, data, family = binomial()) do.call(glmmTMB, list(as.formula(formula), data, family))
terms_of <- function(formula) sub(".*~ ", "", formula)

ranked <- function(names, models, n = nobs(models[[1]])) {
  k <- sapply(models, function(m) attr(logLik(m), "df")); ll <- sapply(models, function(m) as.numeric(logLik(m)))
  aicc <- if (n == nobs(models[[1]])) sapply(models, AICc) else sapply(models, AIC) + 2 * k * (k + 1) / (n - k - 1)
  lapply(seq_along(models), function(i) list(terms = names[i], model = i, k = k[i], log_likelihood = ll[i], aic = AIC(models[[i]]),
    aicc = aicc[i], bic = AIC(models[[i]], k = log(n)), delta = aicc[i] - min(aicc), weight = as.numeric(Weights(aicc))[i]))
}
pair <- function(smaller, larger, df, statistic, p) list(smaller = smaller, larger = larger, df = df, statistic = statistic, p = p)
ratio_test <- function(models, i, j) with(anova(models[[i]], models[[j]], test = "Chisq")[2, ], pair(i, j, Df, Deviance, `Pr(>Chi)`))
mixed_test <- function(models, i, j) {
  rise <- 2 * as.numeric(logLik(models[[j]]) - logLik(models[[i]])); df <- df.residual(models[[i]]) - df.residual(models[[j]])
  pair(i, j, df, rise, pchisq(rise, df, lower.tail = FALSE))
}

formulas <- paste("found ~", c("habitat + log(area)", "habitat + log(area) + soil.ph", "habitat + log(area) + poly(soil.ph, 2)", "grazed"))
models <- lapply(formulas, tight_glm, complete)
common <- several("rivals on their common rows", "plots.csv", formulas, comparison = ranked(terms_of(formulas), models),
  nested_tests = list(ratio_test(models, 1, 2), ratio_test(models, 1, 3), ratio_test(models, 2, 3)))

formulas <- paste(SEEDS, c("light + warmth", "light + soaked + warmth", "warmth"))
models <- lapply(formulas, tight_glm, trays); quasis <- lapply(formulas, tight_glm, trays, quasibinomial())
by_trials <- several("n as trials", "trays.csv", formulas, options = c("--size", "trials"), comparison = ranked(terms_of(formulas), models, sum(trays$sown)))
formulas <- paste(ALIVE, c("light", "light + fenced", "light + fenced + observer"))
models <- lapply(formulas, tight_glm, seedlings); quasis <- lapply(formulas, tight_glm, seedlings, quasibinomial())
chat <- summary(quasis[[3]])$dispersion; scores <- sapply(models, QAICc, chat = chat)
f_test <- function(i, j) with(anova(quasis[[i]], quasis[[j]], test = "F")[2, ], pair(i, j, Df, F, `Pr(>F)`))
quasi <- several("QAICc and F tests", "seedlings.csv", formulas, options = c("--method", "quasi"), nested_tests = list(f_test(1, 2), f_test(2, 3)),
  comparison = lapply(1:3, function(i) list(terms = paste0(terms_of(formulas[i]), "; quasi-binomial"), qaicc = scores[i], weight = as.numeric(Weights(scores))[i])))

formulas <- paste(ALIVE, c("light + (1 | site)", "light", "light + fenced + (1 | site)", "light + (light | site)"))
models <- lapply(formulas, tmb, seedlings)
mixed <- loosely(several("mixed and plain rivals", "seedlings.csv", formulas, comparison = ranked(terms_of(formulas), models),
  nested_tests = list(mixed_test(models, 2, 1), mixed_test(models, 1, 3), mixed_test(models, 1, 4))), 1e-4)

formulas <- c("survived ~ site + cover", "survived ~ cover")
separated <- several("separated rivals", "nests.csv", formulas, comparison = ranked(terms_of(formulas), suppressWarnings(lapply(formulas, tight_glm, nests))))
tight <- logistf.control(maxit = 200, lconv = 1e-12, gconv = 1e-12, xconv = 1e-12)
test <- logistftest(logistf(survived ~ site + cover, nests, control = tight), test = 2:3, control = tight)
firth <- several("Firth's nested test", "nests.csv", formulas, options = c("--method", "firth"),
  comparison = list(list(terms = "cover; Firth", aic = NA)), nested_tests = list(pair(2, 1, 2, 2 * abs(diff(test$loglik)), test$prob)))

dredged <- function(name, file, formula, model, at, withheld = character(), criterion = "AICc", options = character(), ...) {
  all <- suppressMessages(dredge(model, rank = criterion, ...)); fits <- get.models(all, TRUE)
  plain <- function(text) gsub("^cond\\(|\\)$", "", sub("cond((Int))", "cond((Intercept))", text, fixed = TRUE))
  if (!inherits(model, "glmmTMB")) plain <- identity
  key <- function(text) sapply(strsplit(text, ":"), function(parts) paste(sort(parts), collapse = ":"))
  own <- if (inherits(model, "glmmTMB")) names(fixef(model)$cond) else names(coef(model))
  averaged <- summary(model.avg(fits, rank = attr(all, "rank")))
  find <- function(table, term) table[match(key(term), key(plain(rownames(table)))), ]
  coefficients <- lapply(own, function(term) if (term %in% withheld) list(term = term, estimate = NA) else {
    full <- find(averaged$coefmat.full, term); conditional <- find(averaged$coefmat.subset, term)
    list(term = term, estimate = full[[1]], se = full[[2]], conditional = conditional[[1]], conditional_se = conditional[[2]])
  })
  link <- sapply(fits, function(fit) unlist(if (inherits(fit, "glmmTMB")) predict(fit, at$data, se.fit = TRUE, re.form = NA) else predict(fit, at$data, se.fit = TRUE)[1:2]))
  mean <- par.avg(link[1, ], link[2, ], Weights(all))
  sums <- sw(all); labels <- attr(terms(as.formula(sub(" + (1 | site)", "", formula, fixed = TRUE))), "term.labels")
  case(name, file, formula, options = c("--all-subsets", options), averaged = coefficients,
    subsets = lapply(unique(c(1:4, nrow(all))), function(i) setNames(list(i, all[[ncol(all) - 2]][i], as.numeric(all$weight)[i]), c("rank", tolower(criterion), "weight"))),
    term_weights = lapply(labels, function(term) list(term = term, weight = sums[[match(key(term), key(plain(names(sums))))]])),
    averaged_predictions = list(list(variable = at$variable, setting = at$setting, estimate = plogis(mean[[1]]), low = plogis(mean[[1]] - Z * mean[[2]]))))
}
# dredge() refits from the call, which must then hold no starting values.
loose_glm <- function(formula, data) do.call(glm, list(as.formula(formula), binomial, data, control = glm.control(1e-15, 100)))
formula <- "found ~ habitat * grazed + log(area) + block"
with_habitat <- plots[!is.na(plots$habitat), ]
at <- list(variable = "grazed", setting = "yes, habitat = wood", data = with(with_habitat, data.frame(habitat = "wood", grazed = "yes", area = round(mean(area)), block = round(mean(block), 1))))
subsets <- loosely(dredged("all subsets with an interaction", "plots.csv", formula, loose_glm(formula, with_habitat), at, c("habitatHeath", "habitatwood", "grazedyes")), 1e-6)
formula <- paste(SEEDS, "light + soaked + warmth + sown")
at <- list(variable = "light", setting = "full", data = with(trays, data.frame(light = "full", soaked = "no", warmth = round(weighted.mean(warmth, sown), 1), sown = round(weighted.mean(sown, sown), 1))))
held <- loosely(dredged("subsets by BIC, with a term held in", "trays.csv", formula, loose_glm(formula, trays), at, criterion = "BIC", fixed = "warmth", options = c("--always", "warmth", "--criterion", "bic")), 1e-6)
formula <- paste(ALIVE, "light + fenced + plot + (1 | site)")
at <- list(variable = "fenced", setting = "yes", data = with(seedlings, data.frame(light = round(weighted.mean(light, planted), 1), fenced = "yes", plot = "a", site = "s01", planted = 1, alive = 1)))
mixed_subsets <- loosely(dredged("subsets of a mixed model", "seedlings.csv", formula, tmb(formula, seedlings), at, options = c("--quadrature", "1")))
formula <- paste(ALIVE, "light + fenced + plot")
beta_subsets <- loosely(dredged("subsets of a beta-binomial model", "seedlings.csv", formula, tmb(formula, seedlings, betabinomial()), at, options = c("--method", "betabinomial")))

validated <- function(formula, data, fold, predictor, y, n = rep(1, nrow(data))) {
  p <- numeric(nrow(data))
  for (own in unique(fold)) p[fold == own] <- predictor(formula, data[fold != own, ], data[fold == own, ])
  outcome <- unlist(Map(function(y, n) rep(1:0, c(y, n - y)), y, n)); p <- rep(p, n); eta <- qlogis(p)
  list(terms = terms_of(formula), auc = as.numeric(pROC::auc(outcome, round(eta, 10), direction = "<", quiet = TRUE)), brier = mean((outcome - p)^2),
    intercept = coef(tight_glm("outcome ~ offset(eta)", data.frame(outcome, eta)))[[1]], slope = coef(tight_glm("outcome ~ eta", data.frame(outcome, eta)))[[2]])
}
by_glm <- function(formula, fitted, held) predict(tight_glm(formula, fitted), held, type = "response")
over_sites <- function(formula, fitted, held) {
  model <- tmb(formula, fitted); sd <- sqrt(VarCorr(model)$cond$site[1])
  sapply(predict(model, held, re.form = NA), function(eta) integrate(function(z) plogis(eta + sd * z) * dnorm(z), -Inf, Inf)$value)
}
formulas <- paste(ALIVE, c("light + fenced", "light + observer"))
sites <- several("whole sites held out", "seedlings.csv", formulas, options = c("--hold-out", "site", "--folds", "14"),
  cross_validation = lapply(formulas, validated, seedlings, seedlings$site, by_glm, seedlings$alive, seedlings$planted))
formula <- paste(SEEDS, "light + warmth")
singly <- case("one row held out at a time", "trays.csv", formula, options = c("--folds", "30"),
  cross_validation = list(validated(formula, trays, 1:30, by_glm, trays$sprouted, trays$sown)))
formula <- paste(ALIVE, "light + (1 | site)")
new_sites <- loosely(case("a mixed model on new sites", "seedlings.csv", formula, options = c("--hold-out", "site", "--folds", "14", "--quadrature", "1"),
  cross_validation = list(validated(formula, seedlings, seedlings$site, over_sites, seedlings$alive, seedlings$planted))))

# Fieller's limits in closed form, for the intercept and the slope that `cf` picks.
dose_rows <- function(model, at, cf = 1:2, back = identity, slope = function(x) 1, z = Z) lapply(c(0.1, 0.5, 0.9), function(p) {
  found <- MASS::dose.p(model, cf, p); b <- coef(model)[cf]; v <- vcov(model)[cf, cf]; a <- b[[1]] - family(model)$linkfun(p)
  roots <- sort(back(Re(polyroot(c(a^2 - z^2 * v[1, 1], 2 * (a * b[[2]] - z^2 * v[1, 2]), b[[2]]^2 - z^2 * v[2, 2])))))
  c(if (length(at)) list(at = at) else list(), probability = p, estimate = back(found[[1]]), se = attr(found, "SE")[[1]] * slope(found[[1]]), low = roots[1], high = roots[2])
})
logged <- tight_glm(paste(SEEDS, "0 + light / log(warmth)"), trays, binomial("probit"))
doses <- case("doses on a log, by category", "trays.csv", paste(SEEDS, "light * log(warmth)"), options = c("--link", "probit"),
  effective_doses = c(dose_rows(logged, list(light = "dark"), c(1, 4), exp, exp), dose_rows(logged, list(light = "full"), c(2, 5), exp, exp)))
scaled <- case("doses of a scaled term, with t limits", "trays.csv", paste(SEEDS, "scale(warmth)"), options = c("--method", "quasi", "--link", "cloglog"),
  effective_doses = dose_rows(tight_glm(paste(SEEDS, "warmth"), trays, quasibinomial("cloglog")), NULL, z = qt(0.975, 28)))

predicted <- function(found) lapply(seq_along(found$fit), function(i) with(found,
  list(row = i + 1, estimate = plogis(fit[[i]]), low = plogis(fit[[i]] - Z * se.fit[[i]]), high = plogis(fit[[i]] + Z * se.fit[[i]]))))
new <- data.frame(habitat = c("bog", "wood", "Heath"), block = c(10, 1, 2), area = c(3, 40, 0.5), year = c(2010, 2030, 2015), northing = 6401000 + 0:2 * 700, `canopy %` = c(5, 50, 120), check.names = FALSE)
write.csv(new, "tables/new_plots.csv", row.names = FALSE)
formula <- "found ~ habitat * scale(northing) + factor(block) + poly(year, 2) + ns(`canopy %`, 3) + offset(log(area))"
library(splines); options(na.action = "na.omit")
found <- predict(tight_glm(formula, plots), new, se.fit = TRUE)
shapes <- case("new rows through every kind of term", "plots.csv", formula, predictions = predicted(found), calculator = list(predicted(found)[[2]][-1]),
  options = c("--predict", "new_plots.csv", rbind("--at", paste0(names(new), "=", new[2, ]))))

# The joint covariance of the fixed effects and the groups' own, from lme4's matrices.
new <- data.frame(site = c("s03", "s11", "s03", "elsewhere"), observer = c("B", "F", "nobody", "nobody"), light = c(0.5, 3, 2, 1))
write.csv(new, "tables/new_seedlings.csv", row.names = FALSE)
formula <- paste(ALIVE, "light + (light | site) + (1 | observer)")
model <- glmer(as.formula(formula), seedlings, binomial, glmerControl(optimizer = "bobyqa", tolPwrss = 1e-13, optCtrl = list(rhoend = 1e-10)))
loaded <- as.matrix(getME(model, "Z") %*% getME(model, "Lambda")); weights <- seedlings$planted * fitted(model) * (1 - fitted(model))
inverse <- solve(crossprod(loaded, loaded * weights) + diag(ncol(loaded)))
sites_at <- outer(new$site, levels(seedlings$site), "==")[, rep(1:14, each = 2)] * cbind(1, new$light)[, rep(1:2, 14)]
asked <- as.matrix(cbind(sites_at, outer(new$observer, levels(seedlings$observer), "==")) %*% getME(model, "Lambda"))
left <- cbind(1, new$light) - asked %*% inverse %*% crossprod(loaded, getME(model, "X") * weights)
errors <- sqrt(rowSums(left %*% as.matrix(vcov(model)) * left) + rowSums(asked %*% inverse * asked))
groups <- loosely(case("new rows in known and new groups", "seedlings.csv", formula, options = c("--predict", "new_seedlings.csv"),
  predictions = predicted(list(fit = predict(model, new, allow.new.levels = TRUE), se.fit = errors))))

save_cases("comparing.json", common, by_trials, quasi, mixed, separated, firth, subsets, held, mixed_subsets, beta_subsets,
  sites, singly, new_sites, doses, scaled, shapes, groups)

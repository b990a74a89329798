# Seconds for the usual R route to each step of scale.py. On a long table, work that repeats for
# each coefficient, term or simulation is timed on a share of them and scaled up.
suppressWarnings(suppressMessages({library(glmmTMB); library(DHARMa); library(emmeans); library(pROC)}))
arguments <- commandArgs(TRUE)
table <- read.csv(arguments[1], stringsAsFactors = TRUE); formula <- as.formula(arguments[2])
is_long <- nrow(table) > 10000; is_mixed <- grepl("|", arguments[2], fixed = TRUE)
if (all(table$n == 1)) formula <- update(formula, y ~ .)
timed <- function(work) {
  started <- Sys.time(); suppressWarnings(suppressMessages(work))
  as.numeric(Sys.time() - started, units = "secs")
}
pdf(NULL)
fit <- timed(model <- do.call(if (is_mixed) "glmmTMB" else "glm", list(formula, family = binomial, data = quote(table))))
terms <- attr(terms(model), "term.labels"); size <- length(coef(model))
profiles <- if (is_mixed) 0 else if (is_long) timed(confint(model, "x1")) * size else timed(confint(model))
tests <- if (is_long) timed(drop1(model, "x1", test = "Chisq")) * length(terms) else timed(drop1(model, test = "Chisq"))
share <- if (nrow(table) > 100000) 10 else 1
checkup <- share * timed(capture.output(testResiduals(simulateResiduals(model, 250 / share), plot = FALSE)))
effects <- timed({
  for (term in head(terms, if (is_long) 1 else length(terms)))
    if (term != "g") summary(emtrends(model, ~ 1, term, data = table), infer = TRUE)
}) * (if (is_long) length(terms) else 1)
if ("g" %in% terms) effects <- effects + timed(summary(contrast(emmeans(model, ~ g), "trt.vs.ctrl"), adjust = "none"))
diagnostics <- timed({
  found <- data.frame(fitted(model), residuals(model, "pearson"), residuals(model, "deviance"))
  if (!is_mixed) found <- cbind(found, hatvalues(model), rstandard(model), cooks.distance(model))
  for (term in terms) plot(table[[term]], found[[2]])
})
outcomes <- rep(rep(1:0, nrow(table)), rbind(table$y, table$n - table$y))
accuracy <- timed({
  curve <- roc(outcomes, rep(fitted(model), table$n), quiet = TRUE); ci.auc(curve); plot(curve)
})
cat(fit, profiles + tests, checkup, effects, diagnostics, accuracy, "\n")

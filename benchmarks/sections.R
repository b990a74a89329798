# Median seconds for the usual R route to each section, in the order of sections.py.
suppressMessages({library(emmeans); library(pROC); library(rms); library(logistf); library(car)})
arguments <- commandArgs(TRUE)
table <- read.csv(arguments[1], stringsAsFactors = TRUE); formula <- update(as.formula(arguments[2]), y ~ .)
fit <- function(...) do.call(glm, list(formula, binomial(...), table))
model <- fit(); design <- model.matrix(model)
envelope <- function() for (i in 1:99) {
  y <- rbinom(nrow(table), 1, fitted(model))
  refit <- glm.fit(design, y, family = binomial(), start = coef(model))
  sort(sqrt(binomial()$dev.resids(y, refit$fitted.values, 1)))
}
routes <- list(
  \() fit(),
  \() fit("probit"),
  \() suppressMessages(confint(model)),
  \() logistf(formula, table),
  \() car::Anova(model),
  \() summary(pairs(emmeans(model, ~ g)), type = "response", infer = TRUE),
  \() summary(emmeans(model, ~ g), type = "response"),
  \() residuals(lrm(formula, table, x = TRUE, y = TRUE), "gof"),
  \() data.frame(fitted(model), residuals(model, "pearson"), residuals(model), hatvalues(model),
                 rstandard(model, type = "pearson"), rstandard(model), cooks.distance(model), rstudent(model)),
  envelope,
  \() ci.auc(roc(table$y, fitted(model), quiet = TRUE))
)
timed <- function(route) {
  started <- Sys.time(); route()
  as.numeric(Sys.time() - started, units = "secs")
}
cat(sapply(routes, function(route) median(replicate(11, timed(route)))))

# Seconds for glm(), for fastglm with its model matrix, and for confint(), from one coefficient's.
arguments <- commandArgs(TRUE)
table <- read.csv(arguments[1]); formula <- update(as.formula(arguments[2]), y ~ .)
timed <- function(work) system.time(suppressMessages(work))[["elapsed"]]
fit <- \() do.call(glm, list(formula, binomial, quote(table)))
quick <- \() fastglm::fastglm(model.matrix(formula, table), table$y, family = binomial(), method = 2)
model <- fit()
cat(median(replicate(3, timed(fit()))), median(replicate(3, timed(quick()))),
    timed(confint(model, "x1")) * length(coef(model)))

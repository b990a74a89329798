# Seconds for DHARMa to simulate and test the residuals of a finished fit, with no plots.
arguments <- commandArgs(TRUE)
table <- read.csv(arguments[1]); formula <- as.formula(arguments[2])
mixed <- grepl("|", arguments[2], fixed = TRUE)
model <- if (mixed) lme4::glmer(formula, table, binomial) else glm(formula, binomial, table)
pdf(NULL)
work <- function() capture.output(DHARMa::testResiduals(DHARMa::simulateResiduals(model), plot = FALSE))
timed <- function() system.time(suppressMessages(suppressWarnings(work())))[["elapsed"]]
invisible(timed())  # loads the package
cat(median(replicate(5, timed())))

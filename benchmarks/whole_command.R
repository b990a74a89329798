# The scripted route to a fit with profile intervals. Prints nothing: the caller times it.
arguments <- commandArgs(TRUE)
model <- glm(as.formula(arguments[2]), binomial, read.csv(arguments[1]))
invisible(list(summary(model), suppressMessages(confint(model))))

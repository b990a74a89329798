# Seconds for MuMIn's dredge() alone, with no averaging; then how many models, and the best AICc.
arguments <- commandArgs(TRUE)
table <- read.csv(arguments[1])
options(na.action = "na.fail")
model <- do.call(glm, list(as.formula(arguments[2]), quote(binomial), quote(table)))
invisible(loadNamespace("MuMIn"))
seconds <- system.time(all <- suppressMessages(MuMIn::dredge(model)))[["elapsed"]]
cat(seconds, nrow(all), format(all$AICc[1], digits = 15))

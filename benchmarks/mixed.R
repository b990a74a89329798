# `data`: writes lme4's two tables into a folder. `fit`: median seconds for glmer and for glmmTMB.
# `boot`: seconds for 999 bootMer refits, from a tenth of them.
suppressWarnings(suppressMessages({library(lme4); library(glmmTMB)}))
arguments <- commandArgs(TRUE)
timed <- function(work) {
  started <- Sys.time(); suppressWarnings(suppressMessages(work))
  as.numeric(Sys.time() - started, units = "secs")
}
if (arguments[1] == "data") {
  write.csv(cbpp, file.path(arguments[2], "cbpp.csv"), row.names = FALSE)
  write.csv(transform(VerbAgg, id = paste0("p", id)), file.path(arguments[2], "verbagg.csv"), row.names = FALSE)
  quit()
}
table <- read.csv(arguments[2], stringsAsFactors = TRUE); formula <- as.formula(arguments[3])
if (arguments[1] == "boot") {
  model <- glmer(formula, table, binomial)
  cat(timed(bootMer(model, \(m) c(deviance(m), sum(residuals(m, "pearson")^2)), 100)) * 9.99)
} else {
  repeats <- as.integer(arguments[4])
  for (fit in list(glmer, glmmTMB)) cat(median(sapply(seq_len(repeats), \(i) timed(fit(formula, table, binomial)))), "")
}

# Writes the example tables. Run from this folder: Rscript export.R
save_table <- function(table, file) write.csv(table, file, row.names = FALSE, quote = FALSE)

# The counts of Wilkinson, Grabowski, Sherwood & Yund (2015).
save_table(data.frame(
  carapace_mm = seq(27, 57, by = 3),
  survived = c(0, 1, 3, 7, 12, 17, 13, 12, 7, 6, 1),
  total = c(5, 10, 22, 21, 22, 29, 18, 17, 8, 6, 1)
), "lobsters.csv")

data(lizards, package = "brglm2")
save_table(lizards, "lizards.csv")

data(cbpp, package = "lme4")
save_table(cbpp, "cbpp.csv")

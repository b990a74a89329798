# The signed root of the penalised likelihood ratio.
statistic_for <- function(w, estimate, se, null) sign(estimate - null) * sqrt(rise(w, null))

statistic_for <- function(w, estimate, se, null) (estimate - null) / se

gaps <- with(coefficient_table, abs(sort(estimate) - reported) / se[order(estimate)])
if (!isTRUE(all(gaps < 0.01))) {
  message("Note: R's estimates differ from Logitweb's by more than 1% of a standard error.")
}
if (!isTRUE(all(abs(sort(coefficient_table$se, na.last = TRUE) / reported_se - 1) < 0.01))) {
  message("Note: R's standard errors differ from Logitweb's by more than 1%.")
}

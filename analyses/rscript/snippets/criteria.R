comparison_table <- within(comparison_table, {
  aic <- 2 * k - 2 * log_likelihood
  aicc <- aic + ifelse(n > k + 1, 2 * k * (k + 1) / (n - k - 1), NA)
  bic <- k * log(n) - 2 * log_likelihood
})

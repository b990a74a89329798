# A table with one row for each row of weights: the weighted sum of the coefficients.
estimates <- function(weights, cutoff = qt((1 + confidence) / 2, test_df), offset = 0) {
  w <- asplit(weights, 1)
  estimate <- drop(weights %*% b)
  se <- sqrt(rowSums((weights %*% V) * weights))
  statistic <- mapply(statistic_for, w, estimate, se, -offset)
  data.frame(
    term = rownames(weights), estimate = estimate + offset, se,
    low = mapply(limit, w, estimate, se, cutoff, -1) + offset,
    high = mapply(limit, w, estimate, se, cutoff, 1) + offset,
    statistic, p = 2 * pt(-abs(statistic), test_df), row.names = NULL
  )
}

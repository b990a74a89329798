test <- function(fall, df) {
  statistic <- fall / df / dispersion
  data.frame(statistic, df, p = pf(statistic, df, test_df, lower.tail = FALSE))
}

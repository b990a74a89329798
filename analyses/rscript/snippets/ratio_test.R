test <- function(fall, df) {
  data.frame(statistic = fall, df, p = pchisq(fall, df, lower.tail = FALSE))
}

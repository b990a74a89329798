# The linear predictor at the given values, with no group's own effect, and its standard error.
predicted <- function(...) {
  row <- d[1, ]
  row[names(list(...))] <- list(...)
  row <- model.frame(terms(frame), row, xlev = .getXlevels(terms(frame), frame))
  x <- model.matrix(terms(frame), row)[1, known]
  c(sum(x * b, model.offset(row)), sqrt(drop(x %*% V %*% x)))
}

# Where a curve has a probability, and Fieller's limits: where its confidence band does. A curve
# can get there twice, so Newton's method starts `near` the crossings that Logitweb reported.
effective_dose <- function(term, probability, curve, near) {
  step <- function(x) 1e-6 * min(diff(dose_range), if (x > 0 && dose_range[1] > 0) x)
  slope <- function(f, x) (f(x + step(x)) - f(x - step(x))) / (2 * step(x))
  crossing <- function(x, errors) {
    gap <- function(x) sum(curve(x) * c(1, errors)) - link_of(probability)
    for (i in 1:5) x <- x - gap(x) / slope(gap, x)
    x
  }
  limit_near <- function(x) {
    if (is.na(x)) return(NA)
    crossing(x, sign(link_of(probability) - curve(x)[1]) * qt((1 + confidence) / 2, test_df))
  }
  estimate <- crossing(near[1], 0)
  se <- curve(estimate)[2] / abs(slope(function(x) curve(x)[1], estimate))  # the delta method
  data.frame(term, probability, estimate, se, low = limit_near(near[2]), high = limit_near(near[3]))
}

# How far the deviance rises when sum(w * b) is held at `value`.
rise <- function(w, value) {
  columns <- X[, known, drop = FALSE]
  held <- which.max(abs(w))
  along <- columns[, held] / w[held]
  free <- basis(columns[, -held, drop = FALSE] - outer(along, w[-held]))
  shift <- qr.resid(qr(free), along * value)
  max(lowest_deviance(free, shift) - best, 0) / dispersion
}

# A limit below (side -1) or above (side 1). confint() interpolates these; here they are exact.
limit <- function(w, estimate, se, cutoff, side) {
  gap <- function(errors) sqrt(rise(w, estimate + side * errors * se)) - cutoff
  root <- try(uniroot(gap, c(0.5, 1.1) * cutoff, extendInt = "upX", tol = 1e-6)$root)
  if (is.numeric(root)) estimate + side * root * se else NA
}

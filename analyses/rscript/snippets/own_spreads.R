
# Standard deviations among groups for the columns `own`, from the model's for those `fitted`.
own_spreads <- function(own, fitted, effects) {
  places <- match(effects, unlist(lapply(variances, rownames)))
  covariance <- as.matrix(Matrix::bdiag(lapply(variances, function(v) v[, ])))[places, places]
  to_own <- qr.coef(qr(own, tol = 1e-11), fitted)
  sqrt(rowSums((to_own %*% covariance) * to_own))
}

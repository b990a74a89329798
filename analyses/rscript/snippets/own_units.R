# That summary is for basis(X). These are the coefficients of X, in the predictors' own units.
to_own <- qr.coef(qr(X, tol = 1e-11), d$.columns)
known <- !is.na(to_own[, 1])
to_own <- to_own[known, , drop = FALSE]
b <- drop(to_own %*% (b - qr.coef(qr(d$.columns), offsets)))
V <- to_own %*% V %*% t(to_own)

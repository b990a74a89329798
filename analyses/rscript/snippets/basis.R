# Columns that give the same model, with none redundant and all on one scale.
basis <- function(columns) {
  decomposition <- qr(columns, tol = 1e-11)
  qr.Q(decomposition)[, seq_len(decomposition$rank), drop = FALSE] * sqrt(nrow(columns))
}

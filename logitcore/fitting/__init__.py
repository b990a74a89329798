"""One module an estimator, and the batched solver that they share."""

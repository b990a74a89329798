"""The question: formulas, the Spec, and the design matrix that they lead to."""

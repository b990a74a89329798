compare <- function(term, smaller, larger) {
  smaller <- submodel(smaller)
  larger <- submodel(larger)
  df <- ncol(larger) - ncol(smaller)
  to_beat <- if (ncol(larger) == length(b)) best else lowest_deviance(larger)
  data.frame(term, test(if (df > 0) max(lowest_deviance(smaller) - to_beat, 0) else NA, df))
}

# Type II, as car::Anova(): each term against the model without it, where neither model has the
# interactions that contain the term.
uses <- attr(terms(frame), "factors") > 0
every <- seq_len(ncol(uses))
term_table <- do.call(rbind, lapply(every, function(i) {
  containing <- colSums(uses[uses[, i], , drop = FALSE]) == sum(uses[, i])
  compare(colnames(uses)[i], every[!containing], c(every[!containing], i))
}))
term_table <- rbind(term_table, compare("(All terms)", integer(), every))
print(term_table, digits = 4)

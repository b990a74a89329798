comparison_table$delta <- score - min(score, na.rm = TRUE)
evidence <- exp(-comparison_table$delta / 2)
comparison_table$weight <- evidence / sum(evidence, na.rm = TRUE)
comparison_table <- comparison_table[order(score), ]
print(comparison_table, digits = 4, row.names = FALSE)

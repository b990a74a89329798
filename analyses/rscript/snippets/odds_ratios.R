odds_ratios <- with(effect_table, data.frame(
  term, estimate = exp(estimate), low = exp(low), high = exp(high), p
))
print(odds_ratios, digits = 4)

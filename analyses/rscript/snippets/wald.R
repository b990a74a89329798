# A limit below (side -1) or above (side 1).
limit <- function(w, estimate, se, cutoff, side) estimate + side * cutoff * se

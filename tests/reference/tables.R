# Writes the simulated tables that the comparisons with R use. Run from this folder.
set.seed(20)
save_table <- function(table, name) write.csv(table, file.path("tables", name), row.names = FALSE, na = "")

# One row a plot: presence, missing values, awkward names, calendar years and UTM coordinates.
n <- 240
plots <- data.frame(
  habitat = sample(c("bog", "Heath", "wood"), n, TRUE, c(0.25, 0.35, 0.4)),
  grazed = sample(c("no", "yes"), n, TRUE),
  block = sample(c(1, 2, 10), n, TRUE),
  soil.ph = round(rnorm(n, 5.5, 0.8), 2),
  area = round(rlnorm(n, 2, 1), 1) + 0.1,
  `canopy %` = round(runif(n, 0, 100)),
  year = sample(2008:2023, n, TRUE),
  northing = round(runif(n, 6400000, 6403000)),
  check.names = FALSE
)
eta <- with(plots, -0.9 + (habitat == "wood") + 0.7 * (soil.ph - 5.5) + 0.4 * log(area) -
  0.8 * (grazed == "yes") * (habitat == "bog") - 0.01 * (year - 2015)^2)
plots$found <- rbinom(n, 1, plogis(eta))
plots$fate <- ifelse(plots$found == 1, "alive", "dead")
plots$soil.ph[c(4, 57, 58, 200)] <- NA
plots$habitat[c(57, 90)] <- NA
save_table(plots, "plots.csv")

# One row a tray of seeds, with some variation between trays beyond the binomial.
trays <- expand.grid(light = c("dark", "full", "shade"), soaked = c("no", "yes"), warmth = c(8, 12, 16, 20, 24))
trays$sown <- sample(6:25, nrow(trays), TRUE)
trays$sprouted <- rbinom(nrow(trays), trays$sown, plogis(with(trays,
  -3 + 0.15 * warmth + 0.9 * (light == "full") + 0.5 * (soaked == "yes") + rnorm(nrow(trays), 0, 0.35))))
trays$failed <- trays$sown - trays$sprouted
trays$share <- trays$sprouted / trays$sown
save_table(trays, "trays.csv")

# No nest on the ground survives, which separates the data.
nests <- data.frame(site = rep(c("cliff", "ground", "tree"), c(18, 9, 21)), cover = round(runif(48, 0, 9), 1))
nests$survived <- rbinom(48, 1, plogis(-1 + 0.3 * nests$cover)) * (nests$site != "ground")
save_table(nests, "nests.csv")

# Seedlings in plots within sites, counted by several observers; a site has its own slope in light.
seedlings <- expand.grid(quadrat = 1:5, plot = c("a", "b", "c"), site = sprintf("s%02d", 1:14))[-sample(210, 25), -1]
n <- nrow(seedlings); site <- as.integer(seedlings$site); plot <- as.integer(interaction(seedlings$site, seedlings$plot))
seedlings$observer <- sample(LETTERS[1:7], n, TRUE)
seedlings$fenced <- sample(c("no", "yes"), n, TRUE)
seedlings$light <- round(runif(n, 0, 4), 2)
seedlings$planted <- sample(3:14, n, TRUE)
level <- rnorm(14); slope <- 0.4 + 0.35 * (rnorm(14) - 0.4 * level)
eta <- with(seedlings, -1.2 + 0.9 * level[site] + slope[site] * light + 0.6 * (fenced == "yes") +
  rnorm(42, 0, 0.5)[plot] + rnorm(7, 0, 0.4)[match(observer, LETTERS)])
seedlings$alive <- rbinom(n, seedlings$planted, plogis(eta))
seedlings$first_alive <- rbinom(n, 1, plogis(eta))
save_table(seedlings, "seedlings.csv")

# The check-up's statistics, where R has them. Needs car, ape, lme4 and jsonlite. Run from this folder.
source("helpers.R")
library(splines)
plots <- read_table("plots.csv"); trays <- read_table("trays.csv"); seedlings <- read_table("seedlings.csv")
complete <- na.omit(plots)

largest_vif <- function(model) {
  found <- car::vif(model)
  max(if (is.matrix(found)) found[, 3]^2 else found)
}
dispersion <- function(model) sum(residuals(model, "pearson")^2) / df.residual(model)
rao <- function(model, added) {
  larger <- tight_glm(paste(deparse1(formula(model)), "+", added), model$data, family(model))
  anova(model, larger, test = "Rao")$Rao[2]
}

presence <- "found ~ habitat + soil.ph + area + year"
sprouting <- "cbind(sprouted, failed) ~ light + soaked + warmth"
planted <- "cbind(alive, planted - alive) ~ light + fenced + observer + plot"
model <- tight_glm(presence, complete)
probit <- tight_glm(sprouting, trays, binomial("probit"))
mixed <- lme4::glmer(paste(planted, "+ (1 | site)"), seedlings, binomial)

# Sites that were visited three times each, in a landscape with a wave across it.
set.seed(6)
sites <- data.frame(east = round(runif(60, 0, 900), 1), north = round(runif(60, 0, 900), 1))
visits <- sites[rep(1:60, 3), ]
visits$day <- as.character(as.Date("2024-04-01") + sample(0:44, 180, TRUE))
visits$depth <- round(runif(180, 0, 5), 2)
visits$traps <- sample(4:9, 180, TRUE)
visits$caught <- rbinom(180, visits$traps, with(visits, plogis(-1 + 0.3 * depth + 0.7 * sin(east / 130))))
write.csv(visits, "tables/visits.csv", row.names = FALSE)
catch <- tight_glm("cbind(caught, traps - caught) ~ depth", visits)
pooled <- function(by) {
  p <- fitted(catch)
  drop(rowsum(visits$caught - visits$traps * p, by) / sqrt(rowsum(visits$traps * p * (1 - p), by)))
}
nearest <- t(apply(as.matrix(dist(sites)), 1, function(away) rank(away) %in% 2:9)) * 1
by_day <- pooled(visits$day)
moran <- function(values, weights) ape::Moran.I(values, weights)[c("observed", "expected", "sd")]

jsonlite::write_json(list(
  sizes = list(
    list(file = "plots.csv", formula = presence, check = "collinearity", size = largest_vif(model)),
    list(file = "trays.csv", formula = sprouting, link = "probit", check = "collinearity", size = largest_vif(probit)),
    list(file = "seedlings.csv", formula = planted, check = "collinearity", size = largest_vif(tight_glm(planted, seedlings))),
    list(file = "trays.csv", formula = sprouting, link = "probit", check = "dispersion", size = dispersion(probit)),
    list(file = "seedlings.csv", formula = planted, check = "dispersion", size = dispersion(tight_glm(planted, seedlings)))
  ),
  mixed_vif = list(formula = paste(planted, "+ (1 | site)"), size = largest_vif(mixed)),
  rao = list(year_squared = rao(model, "I((year - 2015)^2)"), warmth_by_light = rao(probit, "warmth:light")),
  spatial = moran(pooled(rep(1:60, 3)), nearest),
  temporal = moran(by_day, (abs(outer(seq_along(by_day), seq_along(by_day), "-")) == 1) * 1)
), "checkup.json", auto_unbox = TRUE, digits = I(11), pretty = TRUE)

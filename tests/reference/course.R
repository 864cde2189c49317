# Writes course.json: regressions, canonical correlation, imputation, and the reading of axes. Run it
# from this folder with `Rscript course.R`; it needs pls, missMDA, FactoMineR and jsonlite.
library(pls)
library(FactoMineR)
data(decathlon)
events <- as.matrix(decathlon[, 1:10])
plain <- function(x) unname(unclass(as.matrix(x))[, , drop = FALSE])

set.seed(1)
hidden <- matrix(rnorm(24 * 4), 24)
wide <- round(hidden %*% matrix(rnorm(4 * 40), 4) + rnorm(24 * 40, sd = 0.3), 2)
responses <- round(hidden %*% matrix(rnorm(4 * 2), 4) + rnorm(24 * 2, sd = 0.3), 2)
tables <- list(
  one = list(x = events, y = as.matrix(decathlon$Points)),
  several = list(x = events[, c(1, 5, 6, 10, 2, 4)], y = events[, c(3, 7, 8, 9)]),
  wide = list(x = wide, y = responses)
)

# pls scales only x, so y is scaled for it.
regress <- function(fitter, method, x, y, scale) {
  units <- if (scale) apply(y, 2, sd) else rep(1, ncol(y))
  scaled <- t(t(y) / units)
  fit <- fitter(scaled ~ x, ncomp = 3, scale = scale, method = method)
  slopes <- plain(coef(fit)[, , 1]) / (if (scale) fit$scale else 1)
  found <- list(
    scores = plain(scores(fit)), loadings = plain(loadings(fit)), y_loadings = plain(Yloadings(fit)),
    shares = unname(explvar(fit)) / 100, coefficients = t(t(slopes) * units),
    fitted = t(t(plain(fitted(fit)[, , 3])) * units),
    r2 = I(unname(R2(fit, "train")$val[1, , 4]))
  )
  if (method != "svdpc") found$weights <- plain(loading.weights(fit))
  if (!scale || ncol(y) == 1) {
    folds <- split(seq_len(nrow(x)), seq_len(nrow(x)) %% 5)
    tried <- fitter(y ~ x, ncomp = 5, scale = scale, method = method, validation = "CV", segments = folds)
    found$rmse <- plain(t(sqrt(tried$validation$PRESS / nrow(x))))
  }
  found
}
each <- function(fitter, method) lapply(tables, function(two) list(
  scaled = regress(fitter, method, two$x, two$y, TRUE),
  centred = regress(fitter, method, two$x, two$y, FALSE)
))

pairs <- with(tables$several, cancor(x, y))
wilks <- with(tables$several, anova(lm(y ~ x), test = "Wilks"))["x", ]

gappy <- events
gappy[sample(length(events), 41)] <- NA
weights <- round(runif(41, 0.2, 3), 2)
impute <- function(x, ...) plain(missMDA::imputePCA(x, threshold = 0, maxiter = 3000, ...)$completeObs)
wide_gappy <- wide
wide_gappy[sample(length(wide), 150)] <- NA

coded <- transform(decathlon, Third = factor((Rank - 1) %/% 10), check.names = FALSE)
fit <- PCA(coded, ncp = 4, quanti.sup = 11:12, quali.sup = 13:14, graph = FALSE)
named <- function(table) if (!is.null(table)) list(labels = I(rownames(table)), values = plain(table))
described <- lapply(dimdesc(fit, 1:4, proba = 0.2)[1:4], function(axis) {
  list(variable = named(axis$quanti), factor = named(axis$quali), category = named(axis$category))
})

suppressWarnings(jsonlite::write_json(
  list(
    made_with = c(R.version.string, sapply(c("pls", "missMDA", "FactoMineR"), function(name) {
      paste(name, packageVersion(name))
    }, USE.NAMES = FALSE)),
    tables = lapply(tables, lapply, plain), pls = each(plsr, "kernelpls"), pcr = each(pcr, "svdpc"),
    cancor = list(correlations = pairs$cor, x = plain(pairs$xcoef[, 1:4]), y = plain(pairs$ycoef),
                  wilks = unname(unlist(wilks[2:6]))),
    gappy = plain(gappy), wide_gappy = wide_gappy, weights = weights,
    imputed = list(
      two = impute(gappy), four = impute(gappy, ncp = 4), centred = impute(gappy, scale = FALSE),
      weighted = impute(gappy, row.w = weights / sum(weights)), wide = impute(wide_gappy, ncp = 4)
    ),
    first_row = unname(fit$ind$coord[1, ]), described = unname(described),
    varimax = lapply(2:4, function(k) plain(varimax(fit$var$coord[, 1:k], eps = 0)$loadings))
  ),
  "course.json", digits = I(15), auto_unbox = TRUE, null = "null", na = "null"
))

# Writes pca.json, the values that the tests expect, and the decathlon table in examples/. Run it
# from this folder with `Rscript pca.R`; it needs FactoMineR and jsonlite.
library(FactoMineR)
data(decathlon)
write.csv(decathlon, "../../examples/decathlon.csv", quote = FALSE)

set.seed(1)
extra_rows <- c(3, 17, 40, 41)
weights <- round(runif(41, 0.2, 3), 2)
column_weights <- round(runif(10, 0.5, 2), 2)
plain <- function(tables) lapply(tables, function(x) unname(as.matrix(x)))

factominer <- function(scale, weighted) {
  fit <- PCA(decathlon, scale.unit = scale, ncp = 4, ind.sup = extra_rows, quanti.sup = 11:12,
             quali.sup = 13, graph = FALSE, row.w = if (weighted) weights[-extra_rows],
             col.w = if (weighted) column_weights)
  list(
    scale = scale, weighted = weighted, eig = unname(fit$eig), loadings = fit$svd$V,
    mean = fit$call$centre, deviations = fit$call$ecart.type,
    rows = plain(fit$ind), variables = plain(fit$var), extra_rows = plain(fit$ind.sup),
    extra_variables = plain(fit$quanti.sup), categories = plain(fit$quali.sup),
    rebuilt = unname(reconst(fit, 4))
  )
}

events <- decathlon[, 1:10]
base_r <- function(deviations, loadings, scores) {
  plain(list(eigenvalues = deviations^2, loadings = unclass(loadings)[, 1:4], coordinates = scores[, 1:4]))
}
from_prcomp <- function(scale) with(prcomp(events, scale. = scale), base_r(sdev, rotation, x))
from_princomp <- function(scale) with(princomp(events, cor = scale), base_r(sdev, loadings, scores))

with_gaps <- events
with_gaps[cbind(c(1, 5, 5, 30), c(2, 2, 7, 10))] <- NA
filled <- suppressWarnings(PCA(with_gaps, ncp = 4, graph = FALSE))

jsonlite::write_json(
  list(
    made_with = c(R.version.string, paste("FactoMineR", packageVersion("FactoMineR"))),
    extra_rows = rownames(decathlon)[extra_rows], weights = weights, column_weights = column_weights,
    factominer = list(factominer(TRUE, FALSE), factominer(FALSE, FALSE), factominer(TRUE, TRUE),
                      factominer(FALSE, TRUE)),
    prcomp = list(scaled = from_prcomp(TRUE), centred = from_prcomp(FALSE)),
    princomp = list(scaled = from_princomp(TRUE), centred = from_princomp(FALSE)),
    gaps = list(cells = unname(which(is.na(with_gaps), arr.ind = TRUE)) - 1,
                coordinates = unname(filled$ind$coord))
  ),
  "pca.json", digits = I(15), auto_unbox = TRUE
)

# Writes pcoa.json, the values that the tests expect. Run it from this folder with `Rscript pcoa.R`;
# it needs ape, vegan and jsonlite.
suppressPackageStartupMessages({
  library(ape)
  library(vegan)
})

describe <- function(d) {
  n <- attr(d, "Size")
  plain <- suppressWarnings(cmdscale(d, k = 3, eig = TRUE, x.ret = TRUE))
  first_axis <- cmdscale(d, k = 1, eig = TRUE)
  corrected <- function(fit) list(eigenvalues = fit$eig, coordinates = unname(fit$points[, 1:3]))
  lingoes <- wcmdscale(d, eig = TRUE, add = "lingoes")
  cailliez <- cmdscale(d, k = 3, eig = TRUE, add = TRUE)
  list(
    distances = as.vector(d),
    centred = unname(-plain$x / 2),
    none = corrected(plain),
    sqrt = corrected(cmdscale(sqrt(d), k = 3, eig = TRUE)),
    lingoes = c(corrected(lingoes), constant = lingoes$ac),
    cailliez = c(corrected(cailliez), constant = cailliez$ac),
    share_of_trace = pcoa(d)$values$Relative_eig[1:3],
    # ape's share after Lingoes's correction is, by the algebra, that of Cailliez and Pages.
    share_cailliez_pages = pcoa(d, correction = "lingoes")$values$Rel_corr_eig[1:3],
    first_share_absolute = first_axis$GOF[1],
    first_share_positive = first_axis$GOF[2]
  )
}

set.seed(1)
counts <- matrix(rpois(30 * 12, exp(rnorm(30 * 12))), 30)
five <- structure(c(1, 5, 4, 2, 2, 6, 3, 1, 6, 2), Size = 5L, class = "dist")

# Gower's formula for new objects agrees with PCA's projection when the distances are Euclidean.
points <- matrix(rnorm(20 * 3), 20) %*% diag(c(3, 2, 1))
new_points <- matrix(rnorm(4 * 3), 4)
pca <- prcomp(points)

jsonlite::write_json(
  list(
    made_with = c(R.version.string, paste("ape", packageVersion("ape")),
                  paste("vegan", packageVersion("vegan"))),
    cases = list(five = describe(five), eurodist = describe(eurodist),
                 bray_curtis = describe(vegdist(counts))),
    projection = list(points = points, new_points = new_points, coordinates = unname(pca$x),
                      new_coordinates = unname(predict(pca, new_points)))
  ),
  "pcoa.json", digits = I(15), auto_unbox = TRUE
)

# Writes distances.json, the values that the tests expect. Run it from this folder with
# `Rscript distances.R`; it needs vegan, cluster and jsonlite.
suppressPackageStartupMessages({
  library(cluster)
  library(vegan)
})

set.seed(1)
counts <- matrix(rpois(15 * 20, exp(rnorm(15 * 20) - 0.5)), 15)
mixed <- data.frame(
  height = round(rnorm(12, 170, 10), 1), children = rpois(12, 2), constant = 3,
  colour = factor(sample(c("red", "green", "blue"), 12, TRUE)),
  smoker = factor(sample(c(TRUE, FALSE), 12, TRUE))
)
mixed[cbind(c(1, 2, 2, 7, 9), c(1, 4, 2, 5, 1))] <- NA

# monoMDS, run far past its default tolerances, from the PCoA of these distances.
community <- vegdist(matrix(rpois(25 * 12, exp(rnorm(25 * 12))), 25))
ordinal <- monoMDS(community, cmdscale(community), maxit = 5000, smin = 1e-12, sfgrmin = 1e-12,
                   sratmax = 1 - 1e-12)

# Levels that no row has still count between those that some do.
grades <- c("none", "low", "fair", "good", "high", "top")
graded <- data.frame(
  grade = factor(c("low", "fair", "top", "fair", NA, "good"), grades, ordered = TRUE),
  day = as.numeric(as.Date(c("2020-01-01", "2020-03-01", NA, "2021-01-01", "2019-06-30", "2020-01-02")))
)

jsonlite::write_json(
  list(
    made_with = c(R.version.string, paste("vegan", packageVersion("vegan")),
                  paste("cluster", packageVersion("cluster"))),
    counts = counts,
    vegan = lapply(list(
      euclidean = vegdist(counts, "euclidean"), cityblock = vegdist(counts, "manhattan"),
      cosine = vegdist(counts, "chord")^2 / 2, braycurtis = vegdist(counts, "bray"),
      jaccard = vegdist(counts, "jaccard", binary = TRUE), hellinger = vegdist(counts, "hellinger")
    ), as.vector),
    mixed = as.list(mixed), daisy = as.vector(daisy(mixed, "gower")),
    grades = grades, graded = as.list(graded), daisy_graded = as.vector(daisy(graded, "gower")),
    community = as.vector(community), ordinal_stress = ordinal$stress
  ),
  "distances.json", digits = I(16), auto_unbox = TRUE, na = "null"
)

# Writes community.json, the values that the tests expect. Run it from this folder with
# `Rscript community.R`; it needs vegan and jsonlite.
suppressPackageStartupMessages(library(vegan))

set.seed(1)
n <- 30
about <- data.frame(
  soil = factor(sample(rep(c("clay", "loam", "peat", "sand"), c(5, 7, 8, 10)))),
  ph = round(rnorm(n, 6.5, 0.8), 2), grazed = factor(sample(rep(c("no", "yes"), n / 2))),
  depth = round(rexp(n, 0.1), 1), block = factor(rep(c("a", "b", "c"), each = 10))
)
signal <- model.matrix(~ soil + scale(ph), about) %*% matrix(rnorm(5 * 14, 0, 0.22), 5)
counts <- matrix(rpois(n * 14, exp(0.4 + signal + rnorm(n * 14, 0, 0.9))), n)
d <- vegdist(counts)
other <- dist(cbind(round(about$ph), counts[, 1] > 1), "manhattan")  # It has many ties.
free <- shuffleSet(n, 99)
within <- shuffleSet(n, 99, how(blocks = about$block))
weights <- round(runif(n, 0.2, 3), 2)

table_of <- function(found) list(
  terms = I(rownames(found)), df = I(found$Df), sums = I(found[[2]]), f = I(found$F),
  p = I(found$`Pr(>F)`)
)
model_of <- function(left, right) as.formula(paste(left, "~", right), globalenv())

formulas <- c("soil", "grazed", "ph", "soil + ph + soil:ph", "ph + grazed + soil", "soil*grazed",
              "(ph + depth + grazed)^2", "block/grazed", "depth + soil:ph")
permanova <- sapply(formulas, simplify = FALSE, function(right) {
  test <- function(by, permutations = free) {
    table_of(adonis2(model_of("d", right), about, permutations, by = by))
  }
  list(terms = test("terms"), margin = test("margin"), model = test(NULL),
       within = test("terms", within))
})

# Six objects have few distinct splits, so many permutations tie with the observed one.
few <- as.dist(as.matrix(d)[1:6, 1:6])
halves <- factor(rep(1:2, each = 3))
every <- allPerms(6)
ties <- list(permanova = adonis2(few ~ halves, permutations = every)$`Pr(>F)`[1],
             mantel = mantel(few, dist(as.numeric(halves)), permutations = every)$signif)

pairs <- apply(combn(levels(about$soil), 2), 2, function(pair) {
  kept <- about$soil %in% pair
  group <- droplevels(about$soil[kept])
  found <- adonis2(as.dist(as.matrix(d)[kept, kept]) ~ group, permutations = 0)
  list(pair = pair, f = found$F[1], r2 = found$R2[1])
})

spread <- sapply(c("median", "centroid"), simplify = FALSE, function(type) {
  fit <- betadisper(d, about$soil, type)
  test <- permutest(fit, permutations = free)$tab
  list(distances = unname(fit$distances), f = test$F[1], p = test$`Pr(>F)`[1])
})

correlations <- sapply(c("pearson", "spearman"), simplify = FALSE, function(method) {
  found <- mantel(d, other, method, free)
  list(statistic = found$statistic, p = found$signif)
})

fitted_to <- function(map, ...) {
  found <- envfit(map, about, free, choices = c(1, 3), ...)
  list(r2 = as.list(c(found$vectors$r, found$factors$r)),
       p = as.list(setNames(c(found$vectors$pvals, found$factors$pvals),
                            names(c(found$vectors$r, found$factors$r)))),
       arrows = unclass(found$vectors$arrows)[, ], centroids = found$factors$centroids)
}
plain <- cmdscale(d, 3)
weighted <- wcmdscale(d, 3, eig = TRUE, w = weights)

# With weights, vegan's r2 of a quantity centres the scaled rows once more, so lm gives it here.
weighted_fit <- fitted_to(weighted$points, w = weights)
for (name in c("ph", "depth")) {
  r2 <- apply(rbind(1:n, free), 1, function(order) {
    summary(lm(about[order, name] ~ weighted$points[, c(1, 3)], weights = weights))$r.squared
  })
  weighted_fit$r2[[name]] <- r2[1]
  weighted_fit$p[[name]] <- mean(r2 >= r2[1])
}

constrained <- function(fit) {
  real <- seq_len(sum(fit$CCA$eig > 0))
  list(
    eigenvalues = I(unname(fit$CCA$eig[real])), residual = unname(fit$CA$eig[1:2]),
    total = fit$tot.chi, r2 = RsquareAdj(fit)$r.squared, adjusted = RsquareAdj(fit)$adj.r.squared,
    wa = fit$CCA$wa[, real, drop = FALSE], lc = fit$CCA$u[, real, drop = FALSE],
    arrows = fit$CCA$biplot[, real, drop = FALSE], arrow_names = I(rownames(fit$CCA$biplot)),
    centroids = fit$CCA$centroids, loadings = if (!inherits(fit, "dbrda")) fit$CCA$v,
    model = table_of(anova(fit, permutations = free)),
    terms = table_of(anova(fit, permutations = free, by = "terms")),
    margin = table_of(anova(fit, permutations = free, by = "margin"))
  )
}
models <- c("soil + ph", "grazed", "ph + grazed + Condition(block + depth)")
ordinations <- sapply(models, simplify = FALSE, function(right) list(
  dbrda = constrained(eval(bquote(dbrda(.(model_of("d", right)), about)))),
  rda = constrained(eval(bquote(rda(.(model_of("counts", right)), about)))),
  scaled = constrained(eval(bquote(rda(.(model_of("counts", right)), about, scale = TRUE))))
))

jsonlite::write_json(
  list(
    made_with = c(R.version.string, paste("vegan", packageVersion("vegan"))),
    about = as.list(about), counts = counts, other = as.vector(other), weights = weights,
    free = unclass(free) - 1, within = unclass(within) - 1, permanova = permanova, ties = ties,
    pairs = pairs, permdisp = spread, mantel = correlations,
    map = plain, envfit = fitted_to(plain), species = wascores(plain, counts),
    weighted = list(map = weighted$points, eigenvalues = weighted$eig, envfit = weighted_fit),
    constrained = ordinations,
    aitchison = as.vector(vegdist(counts, "aitchison", pseudocount = 0.5)),
    clr = unclass(decostand(counts, "clr", pseudocount = 0.5))[, ]
  ),
  "community.json", digits = I(16), auto_unbox = TRUE, na = "null", null = "null"
)

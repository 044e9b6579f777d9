# The R side of clusters.py: Rscript clusters.R BASKETS SUPPORT CONFIDENCE LENGTH K
# Prints the seconds from the file to PAM's clusters and their cost, and on a second line the
# seconds to average linkage's clusters and their sizes.
suppressPackageStartupMessages({
  library(arules)
  library(cluster)
})

arguments <- commandArgs(trailingOnly = TRUE)
numbers <- as.numeric(arguments[-1])
limits <- list(
  support = numbers[1], confidence = numbers[2], minlen = 2, maxlen = numbers[3], maxtime = 0
)
k <- numbers[4]
seconds <- function(work) system.time(work)[["elapsed"]]

preparing <- seconds({
  baskets <- read.transactions(arguments[1], sep = ",", quote = "\"")
  rules <- suppressWarnings(apriori(baskets, parameter = limits, control = list(verbose = FALSE)))
  # One matrix product, which is far quicker than dissimilarity(method = "gupta").
  shared <- as.matrix(Matrix::tcrossprod(is.subset(items(rules), baskets) * 1))
  distances <- as.dist(1 - shared / (outer(diag(shared), diag(shared), "+") - shared))
})
by_medoids <- seconds(medoids <- pam(distances, k, variant = "faster"))
by_linkage <- seconds(groups <- cutree(hclust(distances, "average"), k))

cat(preparing + by_medoids, medoids$objective[["swap"]] * length(rules), "\n")
cat(preparing + by_linkage, sort(table(groups)), "\n")

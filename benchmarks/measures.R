# The arules side of measures.py: Rscript measures.R FOLDER SUPPORT LENGTH REPEATS MEASURE...
# Reads FOLDER/baskets.txt, writes the rules' values and correlations beside it, and prints the
# best seconds for the measures alone and for the measures with their correlations.
suppressPackageStartupMessages(library(arules))

arguments <- commandArgs(trailingOnly = TRUE)
folder <- arguments[1]
repeats <- as.integer(arguments[4])
wanted <- arguments[-(1:4)]

baskets <- read.transactions(file.path(folder, "baskets.txt"), sep = " ")
limits <- list(
  support = as.numeric(arguments[2]), confidence = 0,
  minlen = 2, maxlen = as.integer(arguments[3]), maxtime = 0
)
rules <- suppressWarnings(apriori(baskets, parameter = limits, control = list(verbose = FALSE)))

# Reusing the counts found while mining is arules' fast path, and what our side does too.
measure <- function() interestMeasure(rules, wanted, transactions = baskets, reuse = TRUE)
correlate <- function() {
  values <- as.matrix(measure())
  values[!is.finite(values)] <- NA
  cor(values, use = "pairwise.complete.obs")
}
best <- function(work) min(replicate(repeats, system.time(work())[["elapsed"]]))

write.csv(measure(), file.path(folder, "values.csv"), row.names = FALSE)
write.csv(correlate(), file.path(folder, "r.csv"), row.names = FALSE)
cat(as.character(packageVersion("arules")), best(measure), best(correlate), "\n")

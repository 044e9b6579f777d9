# The arules side of mining.py and start.py: Rscript mining.R FILE SUPPORT CONFIDENCE LENGTH [RUNS]
# Prints the number of rules, the sum of their counts, and the best seconds from file to rules.
suppressPackageStartupMessages(library(arules))

arguments <- commandArgs(trailingOnly = TRUE)
limits <- list(
  support = as.numeric(arguments[2]), confidence = as.numeric(arguments[3]),
  minlen = 2, maxlen = as.integer(arguments[4]), maxtime = 0
)
separator <- if (grepl(".dat", basename(arguments[1]), fixed = TRUE)) "" else ","
seconds <- Inf
for (run in seq_len(if (length(arguments) > 4) as.integer(arguments[5]) else 1)) {
  seconds <- min(seconds, system.time(gcFirst = FALSE, {
    baskets <- read.transactions(arguments[1], sep = separator, quote = "\"")
    rules <- suppressWarnings(apriori(baskets, parameter = limits, control = list(verbose = FALSE)))
  })[["elapsed"]])
}
cat(length(rules), sprintf("%.0f", sum(as.numeric(quality(rules)$count))), seconds, "\n")

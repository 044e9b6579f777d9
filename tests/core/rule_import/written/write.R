# Writes the arules_* files from baskets.txt. Run it in this folder, with arules installed.
library(arules)
baskets <- read.transactions("baskets.txt", sep = ";", encoding = "UTF-8")
rules <- apriori(baskets, list(support = 0.15, confidence = 0.6, minlen = 2))

write(rules, "arules_write.txt")
write(rules, "arules_write.csv", sep = ",", row.names = FALSE)
write(rules, "arules_unquoted.tsv", sep = "\t", quote = FALSE, col.names = NA)
write.csv(DATAFRAME(rules), "arules_dataframe.csv")
write.csv2(DATAFRAME(rules, separate = FALSE), "arules_dataframe_europe.csv")
write.table(DATAFRAME(rules), "arules_dataframe.txt")
write.csv(DATAFRAME(rules, setStart = "", itemSep = " + ", setEnd = ""), "arules_plus.csv")

capture.output(inspect(rules), file = "refused_arules_inspect.txt")
write(eclat(baskets, list(support = 0.3)), "refused_arules_itemsets.txt")

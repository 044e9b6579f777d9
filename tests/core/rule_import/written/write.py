"""Writes the mlxtend_* files from baskets.txt. Run it in this folder, with mlxtend installed."""

from pathlib import Path

import pandas as pd
from mlxtend.frequent_patterns import apriori, association_rules

lines = Path("baskets.txt").read_text(encoding="utf-8").splitlines()
flags = pd.Series(lines).str.get_dummies(";").astype(bool)
itemsets = apriori(flags, min_support=0.15, use_colnames=True)
rules = association_rules(itemsets, min_threshold=0.6)
rules = rules[rules["consequents"].map(len) == 1]

rules.to_csv("mlxtend.csv")
rules.to_json("mlxtend_columns.json")
rules.to_json("mlxtend_records.json", orient="records")
rules.to_json("mlxtend_lines.json", orient="records", lines=True)
rules.to_json("mlxtend_split.json", orient="split")
itemsets.to_csv("refused_mlxtend_itemsets.csv")

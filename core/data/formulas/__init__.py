"""The interestingness measures, each a formula on a rule's 2×2 table."""

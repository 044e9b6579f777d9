"""Telling the output of a mining tool from transactions, by its first few kilobytes."""

import re

# Column titles, in lower case and without separators, and what they mean here.
ROLES = {
    **dict.fromkeys(["antecedent", "antecedents", "antecedants", "lhs", "lefthandside"], "left"),
    **dict.fromkeys(["premise", "premises", "itemsbase"], "left"),
    **dict.fromkeys(["consequent", "consequents", "rhs", "righthandside"], "right"),
    **dict.fromkeys(["conclusion", "conclusions", "itemsadd"], "right"),
    **dict.fromkeys(["rule", "rules"], "both"),
    **{name: name for name in ("n", "support", "confidence", "lift")},
    **dict.fromkeys(["count", "nab"], "n_ab"),
    "na": "n_a",
    "nb": "n_b",
    **dict.fromkeys(["coverage", "antecedentsupport", "lhssupport"], "left_support"),
    **dict.fromkeys(["consequentsupport", "rhssupport"], "right_support"),
}

PMML = re.compile(r"\s*(?>(?:<[?!][^>]*+>[^<]*+)*)<(?:\w+:)?PMML\b")
# As R's write.table divides them.
SPACED_TITLES = re.compile(r'"\w*" "\w+"[ \r\n]|(?:rules|items|LHS RHS) support ')
_CELL_ENDS = re.compile(r"""(?:[,;|:\t\r\n]|<[^<>]*>)+""")
_SPACES = re.compile(r"\s+")
_ARROW = re.compile(r"\}\s*=(?:>|&gt;)\s*\{")
# As arules, Weka, SPMF and others print a rule or an itemset, with figures after it.
_PRINTED = re.compile(
    r"\}\s+=>\s+\{[^{}\n]*\}\W+0?\.\d"
    r"|(?:=>|->|→|⇒)[^\n]{1,200}?\bconf(?:idence)?\s?[:=]|\d #SUP: \d",
    re.IGNORECASE,
)
_FIGURES = ("support", "#sup", "conf", "lift", "count", "n_ab", "=>")
_SIGNS = (">", "→", "⇒", "#")  # of which a printed rule has one
_NO_LETTER = re.compile(r"[\W_]")
_TITLE_CELLS = 200


def plain_title(title: str) -> str:
    return _NO_LETTER.sub("", title.lower())


def shows_rules(head: str) -> bool:
    """Whether a text begins like a list of rules, or of frequent itemsets."""
    if PMML.match(head):
        return True
    lower = head.lower()
    if not any(map(lower.__contains__, _FIGURES)):  # as with nearly all transactions
        return False
    ends = _SPACES if SPACED_TITLES.match(head) else _CELL_ENDS
    titles = set(map(plain_title, set(ends.split(head, _TITLE_CELLS)[:_TITLE_CELLS])))
    roles = set(map(ROLES.get, titles))
    has_sides = roles >= {"left", "right"} or ("both" in roles and _ARROW.search(head))
    has_itemsets = {"itemset", "itemsets"} & titles or ("items" in titles and "n_ab" in roles)
    return bool(
        (has_sides and roles & {"support", "confidence", "lift", "n_ab"})
        or (has_itemsets and "support" in roles)
        or (any(map(head.__contains__, _SIGNS)) and _PRINTED.search(head))
    )

"""Rules as a PMML 4.4 AssociationModel (Data Mining Group)."""

import re
from collections.abc import Iterator

import numpy as np

from ..compiled.kernels import spans
from ..data.rules import Rules

_ROWS_PER_BLOCK = 1 << 15
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">
<Header><Application name="Rule Atlas"/></Header>
<DataDictionary numberOfFields="2">
<DataField name="transaction" optype="categorical" dataType="string"/>
<DataField name="item" optype="categorical" dataType="string"/>
</DataDictionary>
<AssociationModel functionName="associationRules" numberOfTransactions="{n}" \
minimumSupport="{used.min_support}" minimumConfidence="{used.min_confidence}" \
numberOfItems="{items}" numberOfItemsets="{itemsets}" numberOfRules="{rules}">
<MiningSchema>
<MiningField name="transaction" usageType="group"/>
<MiningField name="item" usageType="active"/>
</MiningSchema>
"""


def pmml_blocks(rules: Rules) -> Iterator[bytes]:
    return map(str.encode, _texts(rules))


def _texts(rules: Rules) -> Iterator[str]:
    from xml.sax.saxutils import quoteattr  # slow to import

    sides, items = np.union1d(rules.antecedent, rules.consequent), rules.used_items.tolist()
    yield _OPENING.format(
        n=rules.n, used=rules.thresholds, items=len(items), itemsets=len(sides), rules=len(rules)
    )
    names = (quoteattr(_NOT_IN_XML.sub("\ufffd", rules.data.items[item])) for item in items)
    yield "".join(
        f'<Item id="{item}" value={name}/>\n' for item, name in zip(items, names, strict=True)
    )
    references = {item: f'<ItemRef itemRef="{item}"/>' for item in items} | {-1: ""}
    for part in spans(len(sides), _ROWS_PER_BLOCK):
        yield "".join(
            f'<Itemset id="{side}" numberOfItems="{len(codes) - codes.count(-1)}">'
            f"{''.join(map(references.__getitem__, codes))}</Itemset>\n"
            for side, codes in zip(
                sides[part].tolist(), rules.itemsets[sides[part]].tolist(), strict=True
            )
        )
    for part in spans(len(rules), _ROWS_PER_BLOCK):
        measures = (rules.measure(key, part) for key in ("support", "confidence", "lift"))
        columns = (rules.antecedent[part], rules.consequent[part], *measures)
        yield "".join(
            f'<AssociationRule antecedent="{left}" consequent="{right}" '
            f'support="{support}" confidence="{confidence}" lift="{lift}"/>\n'
            for left, right, support, confidence, lift in zip(
                *(column.tolist() for column in columns), strict=True
            )
        )
    yield "</AssociationModel>\n</PMML>\n"

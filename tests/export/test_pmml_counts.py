from xml.etree import ElementTree

from examples import random_rules

from ruleatlas.core.export.pmml import pmml_blocks


def test_the_stated_numbers_are_those_of_the_elements():
    _, rules = random_rules(0)
    model = ElementTree.fromstring(b"".join(pmml_blocks(rules))).find("{*}AssociationModel")
    for stated, tag in (("Items", "Item"), ("Itemsets", "Itemset"), ("Rules", "AssociationRule")):
        assert int(model.get(f"numberOf{stated}")) == len(model.findall("{*}" + tag))
    sizes = {(int(side.get("numberOfItems")), len(side)) for side in model.findall("{*}Itemset")}
    assert sizes == {(1, 1), (2, 2)}

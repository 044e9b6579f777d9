from ruleatlas.core.taxonomy.levels import nested


def test_categories_of_one_item_are_no_evidence_that_columns_nest():
    brands = ["Acme", "Acme", "Bolt", "Bolt", *(f"Maker {number}" for number in range(20))]
    aisles = ["food", "tools"] * 12
    assert list(nested({"brand": brands, "aisle": aisles})) == ["brand"]

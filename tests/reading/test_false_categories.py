from ruleatlas.core import read


def test_a_value_that_nearly_every_line_has_is_no_category(tmp_path):
    lines = [
        f"I{line // 4},item {line % 10},aisle {line % 2},{'gift' if line % 11 == 10 else 'plain'}"
        for line in range(200)
    ]
    (tmp_path / "orders.csv").write_text("\n".join(["invoice,product,aisle,wrapping", *lines]))
    data = read(tmp_path / "orders.csv", key_columns="invoice", item_columns="product")
    assert [category.name for category in data.categories] == ["aisle"]

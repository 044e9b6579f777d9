from ruleatlas.core import read


def test_a_line_with_no_quantity_adds_nothing_to_the_value(tmp_path):
    lines = ["invoice,product,quantity,total", "A,tea,2,8", "A,jam,0,3", "A,bun,1,2"]
    lines += ["B,tea,1,4", "B,jam,-1,-3", "B,bun,3,6"]
    (tmp_path / "orders.csv").write_text("\n".join(lines))
    data = read(tmp_path / "orders.csv", key_columns="invoice", item_columns="product")
    assert data.items == ("bun", "tea")
    assert data.amounts.values.tolist() == [10, 10]

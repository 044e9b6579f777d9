from ruleatlas.core import read


def test_ranges_share_out_the_rows_and_not_the_distinct_numbers(tmp_path):
    ages = [*range(10, 20)] * 8 + [*range(20, 100)]
    (tmp_path / "people.csv").write_text("age,town\n" + "".join(f"{age},York\n" for age in ages))
    data = read(tmp_path / "people.csv", layout="table", bins=2)
    assert set(data.items) - {"town=York"} == {"age=under 20", "age=20 or more"}

from tests.examples import shop


def write_orders(file):
    """Order lines with a category, an amount, a date and a shop. Paint is dear."""
    lines = [
        f"{number},{item},{item.split()[0]},{90.5 if 'paint' in item else 1.5},"
        f"2026-01-{number % 28 + 1:02},shop {number % 3}"
        for number, basket in enumerate(shop(0, 1500))
        for item in sorted(basket)
    ]
    file.write_text("\n".join(["order,product,category,amount,date,shop", *lines]))
    return file

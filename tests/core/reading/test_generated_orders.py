"""Orders under titles that mean nothing, in shuffled columns, among distracting ones."""

import random
from datetime import datetime, timedelta

import pytest

from tests.core.reading.writing import baskets_of, canonical

pytestmark = pytest.mark.filterwarnings("ignore:This file can be read in two ways")


def word(chance):
    return "".join(chance.choice("bdfgklmpvz") + chance.choice("aeiou") for _ in range(3))


def generated_orders(seed):
    """The text of an export, its baskets, and each column's title by its meaning."""
    chance = random.Random(seed)
    products = [f"{word(chance)} {word(chance)}" for _ in range(chance.choice([12, 60, 400]))]
    popularity = [1 / (rank + 3) for rank in range(len(products))]
    prices = {name: chance.randrange(50, 3000) / 100 for name in products}
    shelves, towns = ([word(chance) for _ in range(4)] for _ in range(2))
    count, first = chance.choice([40, 300, 1500]), chance.choice([1, 10_001, 536_365])
    number, person = chance.choice(["{}", "A-{:06}", "#{}"]), chance.choice(["K{:03}", "1{:04}"])
    sizes = chance.choice([[1] * 8 + [2, 3], [1, 2, 2, 3, 4, 6], [3, 5, 8, 10]])
    moment, lines, baskets = datetime(2024, 3, 1, 9), [], []
    for order in range(first, first + count):
        customer, payment = chance.randrange(count // 3), chance.choice(["cash", "card", "gift"])
        moment += timedelta(minutes=chance.randrange(1, 200))
        basket = list(dict.fromkeys(chance.choices(products, popularity, k=chance.choice(sizes))))
        baskets.append(basket)
        for place, name in enumerate(basket):
            quantity = chance.choice([1, 1, 1, 2, 2, 3, 6])
            lines.append(
                {
                    "order": number.format(order),
                    "item": name,
                    "customer": person.format(customer),
                    "town": towns[customer % 4],
                    "payment": payment,
                    "day": f"{moment:%Y-%m-%d}",
                    "clock": f"{moment:%H:%M}",
                    "line": place + 1,
                    "row": len(lines) + 1,
                    "quantity": quantity,
                    "price": f"{prices[name]:.2f}",
                    "total": f"{prices[name] * quantity:.2f}",
                    "shelf": shelves[products.index(name) % 4],
                    "stock code": 20_000 + 7 * products.index(name),
                    "returned": int(chance.random() < 0.05),
                    "discount": chance.choice([0, 0, 0, 0.1]),
                    "option": chance.choice(["", "", "red", "boxed", "red and boxed"]),
                    "currency": "EUR",
                }
            )
    meanings = ["order", "item", *chance.sample(list(lines[0])[2:], chance.randint(0, 9))]
    chance.shuffle(meanings)
    if chance.random() < 0.25:
        chance.shuffle(lines)
    titles = {meaning: word(chance) for meaning in meanings}
    rows = [titles.values(), *([str(line[meaning]) for meaning in meanings] for line in lines)]
    return "\n".join(map(",".join, rows)), canonical(baskets), titles


def outcome(load, seed):
    text, baskets, _ = generated_orders(seed)
    data = load(text)
    if not (question := data.account.question):
        return "right" if baskets_of(data) == baskets else "wrong"
    answered = [load(text, **answer.settings) for answer in question.answers]
    return "asked" if baskets in map(baskets_of, answered) else "asked in vain"


def test_the_reading_is_right_or_a_question_has_the_right_answer(load):
    # In the last five, a few pairs are scattered among single lines.
    outcomes = {seed: outcome(load, seed) for seed in [*range(80), 925, 1302, 1365, 3343, 3544]}
    doubtful = {seed: found for seed, found in outcomes.items() if found != "right"}
    assert set(doubtful.values()) <= {"asked"}, doubtful
    assert len(doubtful) <= 5

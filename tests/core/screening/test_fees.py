import pytest

from ruleatlas.core.screening.fees import fees, is_fee
from tests.examples import as_data

FEES = """POSTAGE; DOTCOM POSTAGE; CARRIAGE; Next Day Carriage; Manual; Discount; Bank Charges;
AMAZON FEE; CRUK Commission; Adjust bad debt; Shipping & Handling; Free shipping; 10% discount;
Staff discount; Delivery; Service charge; Versandkosten; Frais de port; Gastos de envío; Tip"""
PRODUCTS = """POSTAGE STAMPS; FRENCH CARRIAGE LANTERN; Baby carriage; Coffee; Toffee; Shipping box;
Owner's manual; USB quick charge; Mug (free shipping); Porto; Sirloin tips; Special Delivery;
Blue wool scarf with a discount; delivery=express; Gift voucher; 42"""


@pytest.mark.parametrize(("names", "expected"), [(FEES, True), (PRODUCTS, False)])
def test_a_fee_is_known_by_its_name(names, expected):
    assert [name for name in names.split(";") if is_fee(name) != expected] == []


def test_fees_are_named_commonest_first_unless_they_are_the_subject():
    (found,) = fees(as_data([{"tea", "jam", "Postage"}] * 3 + [{"tea", "Discount"}]))
    assert found.items == ("Postage", "Discount")
    assert fees(as_data([{"Late fee", "Card fee"}] * 3 + [{"Loan"}])) == []

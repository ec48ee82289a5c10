"""A stand-in proposer. It is a plain script with prepared answers, and no language model.

Reads {"claim": ..., "errors": [...]} and prints a pytest file. Some answers are wrong on purpose.
"""

import json
import sys

# For each claim: the name that the test imports and what it asserts, at each attempt.
ANSWERS = {
    "tax-rounds-down": [("with_tax", "with_tax(7) == 8")],
    "empty-cart-crashes": [("cart_total", "cart_total([]) == 0"), ("total", "total([]) == 0")],
    "tax-is-wrong-for-zero": [("with_tax", "with_tax(0) == 0")],
    "negative-prices-slip-through": [("total", "total([-1]) == 0")],
    "total-is-never-negative": [("total", "total([-1]) >= 0")],
    "tax-never-lowers-a-price": [("with_tax", "all(with_tax(net) >= net for net in range(100))")],
    "discounts-never-stack": [("discount", "discount(discount(100)) == discount(100)")],
}

request = json.load(sys.stdin)
attempts = ANSWERS[request["claim"]["id"]]
name, assertion = attempts[min(len(request["errors"]), len(attempts) - 1)]
print(f"from shop import {name}\n\n\ndef test_claim():\n    assert {assertion}")

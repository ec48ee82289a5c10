def with_tax(net: int) -> int:
    return round(net * 1.1)


def total(prices: list[int]) -> int:
    return sum(prices)

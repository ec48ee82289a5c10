def with_tax(net: int) -> int:
    return net * 11 // 10


def total(prices: list[int]) -> int:
    return sum(prices[1:], prices[0])

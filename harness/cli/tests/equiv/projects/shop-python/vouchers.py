import shop


def voucher(count: int):
    count = abs(count) % 12
    rest = 2041 - 33 - 97 * count
    return shop.Voucher("a" * count + chr(rest) + "!")

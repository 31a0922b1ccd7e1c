"""The handler for /quote."""


def quote(grams: int) -> dict[str, int]:
    """
    >>> quote(1200)
    {'cents': 700}
    """
    if grams <= 0:
        raise ValueError("grams must be positive")
    started_kilos = -(-grams // 1000)
    return {"cents": 400 + 150 * started_kilos}

"""Names for columns and tables."""


def unique(name: str, taken: set[str]) -> str:
    """`name`, numbered if it is among `taken`, which it then joins."""
    found, count = name, 1
    while found.casefold() in taken:
        count += 1
        found = f"{name}_{count}"
    taken.add(found.casefold())
    return found

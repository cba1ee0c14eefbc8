"""What a query can take for granted about the data."""

from dataclasses import dataclass

from sqlglot import exp

from ttgraph.semantics.assumptions.reads import Use


@dataclass(frozen=True, eq=False)
class Assumption:
    use: Use
    """The mention of the column that it is about."""

    def __str__(self) -> str:
        """As the lock file states it."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Unique(Assumption):
    """A joined table gives each row at most one partner."""

    key: tuple[Use, ...]
    among: tuple[exp.Expr, ...]
    """The tests on that table alone, such as `is_current`, that pick the rows in question."""

    def __str__(self) -> str:
        return f"unique: {', '.join(use.name for use in self.key)}"


@dataclass(frozen=True, eq=False)
class Unrepeated(Assumption):
    """No row that is counted was loaded twice. `use` is any mention of its table."""

    key: str
    """The column whose name says that it tells the rows apart."""

    def __str__(self) -> str:
        return f"not repeated: {self.use.table.name}.{self.key}"


@dataclass(frozen=True, eq=False)
class Matched(Assumption):
    """Each key has a partner in the table that it is joined to."""

    pairs: tuple[tuple[Use, Use], ...]
    """Each column of the key, with the one that it points to."""

    def __str__(self) -> str:
        return f"matched: {', '.join(f'{a.name} = {b.name}' for a, b in self.pairs)}"


@dataclass(frozen=True, eq=False)
class Dates(Assumption):
    """A column holds dates, all written in one form."""

    form: str
    """As in `date_forms`, or empty if the SQL reads them in a way of its own."""
    required: bool
    """Whether a row with no date is left out, and is not expected."""
    limit: str = ""
    """The parameter that it is compared with, if any."""

    def __str__(self) -> str:
        form = f" ({self.form})" if self.form not in ("", "native") else ""
        return f"dates{' in every row' * self.required}{form}: {self.use.name}"


@dataclass(frozen=True, eq=False)
class Numbers(Assumption):
    """A column that may hold text holds only numbers."""

    minds_blanks: bool
    """Whether an empty text changes the result, as it does an average but not a sum."""
    is_ordered: bool
    """Whether it is compared as it is stored, so that even the text `9.5` is out of order."""

    def __str__(self) -> str:
        return f"numbers: {self.use.name}"


@dataclass(frozen=True, eq=False)
class Flags(Assumption):
    """A column that is compared with TRUE or FALSE holds only 0 and 1."""

    def __str__(self) -> str:
        return f"0 or 1: {self.use.name}"


@dataclass(frozen=True, eq=False)
class Spellings(Assumption):
    """The texts that a column is compared with have no other spelling in it."""

    texts: tuple[str, ...]
    parameters: tuple[str, ...]

    def __str__(self) -> str:
        named = [*self.texts, *(f":{name}" for name in self.parameters)]
        return f"all spellings: {self.use.name} = {', '.join(named)}"


@dataclass(frozen=True, eq=False)
class Groups(Assumption):
    """No value of a column that makes groups is spelt in two ways."""

    def __str__(self) -> str:
        return f"one spelling each: {self.use.name}"

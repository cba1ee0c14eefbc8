"""The one check that every query passes before it runs.

It reads tokens, not a syntax tree, so it never turns away SQL that only the engine understands.
It gives early and clear messages; each engine then enforces read-only access by itself.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from ttgraph.errors import QueryError, QueryRefused
from ttgraph.sources.catalog import Catalog

if TYPE_CHECKING:
    from sqlglot.tokenizer_core import Token

MAX_SQL_LENGTH = 200_000
READ_ONLY_FIX = "Write one SELECT that reads the data's own tables."

_READS = {"SELECT", "WITH", "VALUES", "TABLE", "FROM", "PIVOT", "UNPIVOT", "("}
_WRITES = {"INSERT", "UPDATE", "DELETE", "INTO"}
_COMMAND_NAMES = (
    "ALTER ANALYZE ATTACH BEGIN CALL CHECKPOINT COMMENT COMMIT COPY CREATE DESCRIBE DETACH DO DROP "
    "EXECUTE EXPLAIN EXPORT FLUSH GRANT HANDLER IMPORT INSTALL KILL LOAD LOCK MERGE PRAGMA PREPARE "
    "REINDEX RENAME REPLACE RESET REVOKE ROLLBACK SET SHOW SHUTDOWN START TRUNCATE USE VACUUM"
)
_COMMANDS = _WRITES | set(_COMMAND_NAMES.split())
# A server's read-only transaction stops none of these.
_REACHES_OUTSIDE = re.compile(
    r"""read_(csv|json|ndjson|parquet|text|blob|xlsx|duckdb)\w*|readfile|writefile|load_file
    |load_extension|sniff_csv|parquet_\w+|getenv|query|query_table|sys_(exec|eval)
    |pg_(read|ls|stat_file|file|terminate|cancel|reload|rotate|advisory|try_advisory|notify|create
        |drop|copy|switch|promote|backup|logical|replication|stat_reset|stat_statements_reset
        |wal_replay|log)\w*
    |(sqlite|postgres|mysql|delta|iceberg)_(scan|query|execute)
    |lo_\w+|dblink\w*|set_config|nextval|setval|(query|cursor)_to_xml\w*|ts_stat|ts_rewrite
    |get_lock|(en|dis)able_(logging|profiling)|(force_)?checkpoint|json_execute_serialized_sql""",
    re.VERBOSE | re.IGNORECASE,
)
_PARAMETER = re.compile(r"(?<![\w\]'\"]):([^\W\d]\w*)")

_NAME = r"""(?:[\w.]+|"[^"]+"|`[^`]+`|\[[^\]]+\])++"""
_OBJECT = "(?:table|view|index|database|schema|trigger|function|macro|sequence|user|role)"
_STATEMENT = re.compile(
    rf"""with\s+(recursive\s+)?{_NAME}\s*(\([^)]*\))?\s*as\s*((not\s+)?materialized\s*)?\(
    |values\s*\( | pragma\s+\w | vacuum\s*(;|$|into\b) | (insert|replace|merge)(\s+or\s+\w+)?
        \s+into\s+{_NAME}\s*(\(|values\b|select\b|using\b|default\b|set\b)
    |update\s+{_NAME}\s+set\s+{_NAME}\s*= | delete\s+from\s+{_NAME}\s*(;|$|where\b|returning\b)
    |(drop|truncate)\s+{_OBJECT}\s+(if\s+exists\s+)?{_NAME}\s*(;|,|$|cascade\b)
    |alter\s+{_OBJECT}\s+{_NAME}\s+(add|drop|rename|alter|set|modify)\b
    |create\s+(or\s+replace\s+)?(temp\w*\s+|unique\s+|virtual\s+)?{_OBJECT}\s+(if\s+not\s+exists\s+)?
        {_NAME}\s*(\(|as\s+(select|with|from)\b|on\s+{_NAME}\s*\(|using\b)
    |attach\s+(database\s+)?['"] | detach\s+database\b | copy\s+(\(|{_NAME}\s+(to|from)\s+')
    |(export|import)\s+database\s+'""",
    re.VERBOSE | re.IGNORECASE,
)
_LEADING_COMMENTS = re.compile(r"(?:\s|--[^\n]*|/\*.*?\*/|\((?=\s*(?i:select\b|\()))*+", re.DOTALL)
_SQL_MARKS = re.compile(
    r"[*=<>;`]|\|\||\w\(|[^\W\d][._]\w|\s:\w|\b(group|order)\s+by\b|\blimit\s+\d|\bjoin\b.{1,99}\bon\b"
    r"|\b(union|intersect|except)(\s+all)?\s+select\b|(?-i:\bAS\s\S+\sFROM\b)",
    re.IGNORECASE,
)
_ONLY_IN_SQL = re.compile(r"\*|`|\s:\w|\b(count|sum|avg|min|max)\(|\bas\s+\w+\s*,", re.IGNORECASE)
_BARE_SELECT = re.compile(
    rf"select\s+(?:distinct\s+)?{_NAME}(?:\s+as\s+{_NAME})?(?:\s*,\s*{_NAME}(?:\s+as\s+{_NAME})?)*"
    rf"\s+from\s+({_NAME})(\s+where\s.+\b(?:like|null|in|between)\b.*)?",
    re.IGNORECASE | re.DOTALL,
)
_CONSTANTS = re.compile(
    r"select\s+(?:[-+/\d.,()\s]|'[^']*'|null\b|as\s+(?:\w+|\"[^\"]+\"))++", re.IGNORECASE
)


@dataclass(frozen=True)
class Statement:
    """One query that passed the guard, cut at its parameters."""

    pieces: tuple[str, ...]
    """The text around the parameters, without comments or a closing semicolon."""
    names: tuple[str, ...]
    """The parameter between each two pieces."""

    def joined(self, fillers: list[str]) -> str:
        """Its text with one of `fillers` in the place of each parameter."""
        return "".join(a + b for a, b in zip(self.pieces, [*fillers, ""], strict=True))


def is_sql(text: str, catalog: Catalog | None = None) -> bool:
    """Whether `text` is SQL, and not plain words such as "select the best genre".

    Only a catalog can tell "select name from genre" from "select customers from Brazil".
    """
    text = whole = text[:MAX_SQL_LENGTH].strip()
    text = text[_end(_LEADING_COMMENTS, text) :]
    first = re.match(r"[A-Za-z]+\b", text)
    if not first:
        return False
    if _STATEMENT.match(text):
        return True
    if first[0].upper() != "SELECT":
        # Capitals that stand out from the rest mark a keyword.
        return first[0] in _COMMANDS | {"FROM"} and bool(
            _SQL_MARKS.search(text) or (not text.isupper() and len(text.split()) == 2)
        )
    # The capitals mark a keyword, unless all is in capitals. Chinese and Hebrew have none.
    stands_out = any(letter.isalpha() and not letter.isupper() for letter in text)
    if (first[0] == "SELECT" and stands_out) or _CONSTANTS.fullmatch(text):
        return True
    if _SQL_MARKS.search(text) or whole.startswith("("):
        # SQL with a slip in it is still SQL, and its author wants the error.
        return bool(_ONLY_IN_SQL.search(text)) or _parses(whole)
    bare = _BARE_SELECT.fullmatch(text)
    if bare and catalog is not None:
        table = bare[1].strip('"[]')
        return table.casefold() in ("metrics", "ttgraph.metrics") or bool(catalog.table(table))
    return bool(bare and (first[0] != "Select" or "," in text))


def _end(pattern: re.Pattern[str], text: str) -> int:
    found = pattern.match(text)
    return found.end() if found else 0


def _parses(text: str) -> bool:
    import sqlglot

    for dialect in ("sqlite", "duckdb"):
        with suppress(sqlglot.errors.SqlglotError, RecursionError):
            return bool(sqlglot.parse(text, dialect))
    return False


def check(sql: str, dialect: str) -> None:
    """Raise QueryRefused unless `sql` is one statement that only reads."""
    statement(sql, dialect)


def parameters(sql: str, dialect: str) -> list[str]:
    """The `:name` parameters of `sql`, each once, in order. Strings and comments hold none."""
    return list(dict.fromkeys(cut(sql, dialect).names))


@lru_cache(maxsize=2048)
def statement(sql: str, dialect: str) -> Statement:
    """`sql`, checked and ready for an engine."""
    found = tokens(sql, dialect)
    if not found:
        raise QueryError("The query is empty.", READ_ONLY_FIX)
    # A quoted word keeps its quotes here, so it is never taken for a keyword.
    words = [sql[token.start : token.end + 1].upper() for token in found]
    first = next(iter(words[0].split()), "")
    if first in _COMMANDS:
        raise QueryRefused(f"{first} is refused: only reading is allowed.", READ_ONLY_FIX)
    if first not in _READS:
        raise QueryError(f"A query cannot begin with {found[0].text[:40]!r}.", READ_ONLY_FIX)
    if ";" in words:
        raise QueryRefused("Several statements in one query are refused.", READ_ONLY_FIX)
    for token, before, word, after in zip(
        found, ["", *words], words, [*words[1:], ""], strict=False
    ):
        if word in _WRITES and before != "." and (word, after) != ("INSERT", "("):
            raise QueryRefused(f"{word} is refused: only reading is allowed.", READ_ONLY_FIX)
        if after == "(" and _REACHES_OUTSIDE.fullmatch(token.text) and before != "WITH":
            raise QueryRefused(
                f"{token.text}() is refused: it reaches outside the data.", READ_ONLY_FIX
            )
        if (before, word, after[:1]) == ("U", "&", '"'):
            raise QueryRefused("A name written in escapes is refused.", "Write it plainly.")
    return cut(sql, dialect)


@lru_cache(maxsize=2048)
def cut(sql: str, dialect: str) -> Statement:
    """`sql` cut at its parameters, unchecked."""
    pieces: list[list[str]] = [[]]
    names = []
    done = 0
    for token in tokens(sql, dialect):
        if token.end < done:
            continue
        start = max(token.start, done)
        # Without comments the engine sees just what was checked: MySQL runs /*! these */.
        gap = sql[done:start]
        pieces[-1].append("" if not done else " " if gap.strip() else gap)
        if parameter := _PARAMETER.match(sql, start):
            names.append(parameter[1])
            pieces.append([])
            done = parameter.end()
        else:
            done = token.end + 1
            pieces[-1].append(sql[start:done])
    return Statement(tuple("".join(piece) for piece in pieces), tuple(names))


@lru_cache(maxsize=8)
def tokens(sql: str, dialect: str) -> tuple["Token", ...]:
    """The tokens of `sql`, without closing semicolons."""
    import sqlglot

    if len(sql) > MAX_SQL_LENGTH:
        raise QueryError(f"The query is over {MAX_SQL_LENGTH:,} characters.", "Shorten it.")
    if re.search("[\0\ud800-\udfff]", sql):
        raise QueryError("The query holds a character that is not text.", "Type it again.")
    try:
        found = sqlglot.tokenize(sql, dialect)
    except sqlglot.errors.SqlglotError:
        raise QueryError("The query has an unclosed quote or comment.", "Close it.") from None
    while found and found[-1].token_type is sqlglot.TokenType.SEMICOLON:
        found.pop()
    return tuple(token for token in found if token.token_type is not sqlglot.TokenType.HINT)

"""The peer of the model rung: the schema, the definitions and the question, in one try."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import ollama

OPTIONS = {"temperature": 0, "num_predict": 160, "num_ctx": 4096}


def instructions(database: Path, semantics: Path) -> str:
    lines = []
    with closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as connection:
        names = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        for (name,) in names:
            columns = connection.execute("SELECT name, type FROM pragma_table_info(?)", [name])
            lines.append(f"CREATE TABLE {name} ({', '.join(map(' '.join, columns))});")
    schema = "\n".join(lines)
    return (
        "Write one SQLite query that answers the question. Reply with SQL only. "
        "If the data cannot answer it, reply CANNOT.\n\n"
        f"Schema:\n{schema}\n\nDefinitions:\n{semantics.read_text('utf-8')}"
    )


def write_sql(model: str, system: str, question: str, replies) -> str | None:
    """The model's SQL, or None if it declined."""
    request = {
        "model": model,
        "messages": [{"role": "system", "content": system}, {"role": "user", "content": question}],
        "options": OPTIONS,
    }
    text = replies.get(request, lambda: ollama.chat(**request).message.content)
    fenced = re.search(r"```(?:\w+\n)?(.*?)(?:```|$)", text, re.DOTALL)
    sql = (fenced[1] if fenced else text).strip()
    return None if sql.upper().startswith("CANNOT") else sql.split(";")[0]

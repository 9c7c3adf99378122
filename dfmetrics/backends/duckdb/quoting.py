"""Names and text as DuckDB quotes them. Loading sqlglot for this takes longer than a small job."""


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
